/** The built-in rules, folded by class. */

import { ChevronRight, SearchX } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Badge, Emblem, Section } from "../../components/layout.tsx";
import { Empty, Failure, Prose } from "../../components/note.tsx";
import { capitalized, number } from "../../format.ts";
import type { BuiltInRule, Class } from "../../generated.ts";
import { useLoaded } from "../../hooks.ts";
import { CLASSES, entries, VERDICTS } from "../../words.ts";
import type { RuleSearch } from "./search.ts";

/** A search that finds no more than this shows them all unfolded. */
const FEW = 60;

export function BuiltInRules({ search }: { search: RuleSearch }): JSX.Element | null {
  const { value: all, error, reload } = useLoaded("built_in_rules", null);
  if (error) return <Failure what="the built-in rules" error={error} retry={reload} />;
  if (!all) return null;
  const rules = all.filter((rule) => search.matches(rule.id, rule.class, rule.does, rule.reason));
  const unfolded = search.isOn && rules.length <= FEW;
  return (
    <Section title="Built in">
      <div class="card items">
        {entries(CLASSES).map(([name]) => {
          const ofClass = rules.filter((rule) => rule.class === name);
          return ofClass.length > 0 && <Group key={name + unfolded} name={name} rules={ofClass} unfolded={unfolded} />;
        })}
        {rules.length === 0 && (
          <Empty icon={SearchX} title="No built-in rule matches">
            <p>Sayso may still know the command. Empty the search, and try it.</p>
          </Empty>
        )}
      </div>
    </Section>
  );
}

function Group({ name, rules, unfolded }: { name: Class; rules: BuiltInRule[]; unfolded: boolean }): JSX.Element {
  const [open, setOpen] = useState(unfolded);
  const { label, icon, about } = CLASSES[name];
  return (
    <div class="items">
      <button class="item fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Emblem tone="slate" icon={icon} />
        <span class="grow one-line">
          <strong>{label}</strong> <span class="quiet">{about}</span>
        </span>
        <span class="quiet figures">{number(rules.length)}</span>
        <ChevronRight />
      </button>
      {open && (
        <ul class="items built-in">
          {rules.map((rule) => (
            <li class="item">
              <div class="grow selectable">
                <p>
                  {rule.does && `${capitalized(rule.does)} `}
                  <code class={rule.does ? "quiet" : ""}>{rule.id}</code>
                </p>
                <p class="quiet">
                  <Prose text={rule.reason} />
                </p>
              </div>
              {rule.effect !== "ask" && <Badge tone={VERDICTS[rule.effect].tone}>{VERDICTS[rule.effect].label}</Badge>}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
