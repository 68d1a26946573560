/** One irreversible thing that a call does, with the dialog's labels. */

import type { ComponentChildren, JSX } from "preact";

import type { Action } from "../generated.ts";
import { Fact } from "./layout.tsx";
import { Prose } from "./note.tsx";

interface Props {
  action: Action;
  /** The whole command, which the steps need not repeat. */
  command: string;
  rule: ComponentChildren;
}

export function ActionFacts({ action, command, rule }: Props): JSX.Element {
  const steps = action.steps.join("\n└ ");
  return (
    <dl class="facts">
      <Fact label="Target">{action.target}</Fact>
      <Fact label="Object">{action.object}</Fact>
      <Fact label="Runs">{steps && steps.trim() !== command.trim() && <pre>{steps}</pre>}</Fact>
      <Fact label="Loses">{action.loss?.text && <strong>{action.loss.text}</strong>}</Fact>
      <Fact label="Why">{action.reason && <Prose text={action.reason} />}</Fact>
      <Fact label="Instead">{action.safer && <Prose text={action.safer} />}</Fact>
      <Fact label="Rule">
        {rule} <span class="quiet">· {action.class}</span>
      </Fact>
    </dl>
  );
}
