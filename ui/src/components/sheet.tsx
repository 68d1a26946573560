/** A form over the page. Escape closes it, and the focus goes back to where it was. */

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { useAction } from "../hooks.ts";
import { ErrorNote, Note } from "./note.tsx";
import { toast } from "./toast.tsx";

interface Props {
  title: string;
  /** The label of the button that submits. */
  action: string;
  destructive?: boolean;
  disabled?: boolean;
  /** Shown while `submit` runs. */
  waiting?: string;
  /** The sheet closes when this succeeds, and shows why when it fails. If it was closed meanwhile, a toast does. */
  submit: () => Promise<unknown>;
  close: () => void;
  children: ComponentChildren;
}

export const ANSWER_THE_DIALOG = "Answer Sayso’s dialog to finish.";

export function Sheet(props: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState("");
  const [busy, run] = useAction((why) => (dialog.current?.open ? setError(why) : toast("red", why)));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    setError("");
    void run(async () => {
      await props.submit();
      dialog.current?.close();
    });
  };
  return (
    <dialog
      class="sheet"
      ref={dialog}
      aria-label={props.title}
      onClose={props.close}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <form onSubmit={submit}>
        <h2>{props.title}</h2>
        <div class="contents">{props.children}</div>
        <footer>
          {busy && props.waiting && <Note tone="blue">{props.waiting}</Note>}
          <ErrorNote error={error} />
          <div class="buttons">
            <button type="button" class="button" onClick={() => dialog.current?.close()}>
              {busy ? "Close" : "Cancel"}
            </button>
            <button
              class={`button ${props.destructive ? "destructive" : "primary"}`}
              disabled={props.disabled}
              aria-disabled={busy}
            >
              {props.action}
            </button>
          </div>
        </footer>
      </form>
    </dialog>
  );
}
