/** Buttons, menus and fields. */

import { ChevronDown, FolderOpen, Search as SearchIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import { call } from "../api.ts";
import { useAction } from "../hooks.ts";

interface ActionProps {
  class?: string;
  label?: string;
  run: () => unknown;
  children: ComponentChildren;
}

/** A button that rests while its work runs, keeps the focus meanwhile, and reports a failure. */
export function ActionButton(props: ActionProps): JSX.Element {
  const [busy, run] = useAction();
  return (
    <button
      type="button"
      class={`button ${props.class ?? ""}`}
      aria-label={props.label}
      title={props.label}
      aria-disabled={busy}
      onClick={() => run(props.run)}
    >
      {props.children}
    </button>
  );
}

export type Option<Value> = readonly [value: Value, label: string];

interface MenuProps<Value> {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
  /** Shown in place of the chosen option's label. */
  face?: string;
  class?: string;
}

export function Menu<Value>({ label, value, options, onChange, ...props }: MenuProps<Value>): JSX.Element {
  const chosen = options.findIndex(([each]) => each === value);
  const choose = (option?: Option<Value>): void => option && onChange(option[0]);
  return (
    <span class={`menu ${props.class ?? ""}`}>
      <span class="one-line" aria-hidden="true">
        {props.face ?? options[chosen]?.[1]}
      </span>
      <ChevronDown />
      <select
        aria-label={label}
        value={chosen}
        onChange={(event) => choose(options[event.currentTarget.selectedIndex])}
      >
        {options.map(([, text], index) => (
          <option value={index}>{text}</option>
        ))}
      </select>
    </span>
  );
}

interface TextProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** The view's search field, which Ctrl+F reaches. Escape empties it. */
export function Search({ label, value, onChange }: TextProps): JSX.Element {
  const clear = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.isComposing || !value) return;
    event.stopPropagation();
    onChange("");
  };
  return (
    <label class="input search">
      <SearchIcon />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={clear}
      />
    </label>
  );
}

/** A folder that is typed, or chosen in the system's own picker. */
export function FolderField({ label, value, onChange }: TextProps): JSX.Element {
  return (
    <div class="buttons grow">
      <input
        class="input code grow"
        aria-label={label}
        placeholder="~/code/project"
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <ActionButton run={async () => onChange((await call("pick_folder")) ?? value)}>
        <FolderOpen />
        Choose…
      </ActionButton>
    </div>
  );
}

export function Switch({ label, on, set }: { label: string; on: boolean; set: (on: boolean) => void }): JSX.Element {
  return <button class="switch" role="switch" aria-label={label} aria-checked={on} onClick={() => set(!on)} />;
}
