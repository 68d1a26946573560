/** Rules: what is in force, and a box to try a command against it. */

import { ScrollText } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Search } from "../../components/controls.tsx";
import { Badge, Page, Section } from "../../components/layout.tsx";
import { Empty, Failure, Note, Prose, Sentence } from "../../components/note.tsx";
import { capitalized } from "../../format.ts";
import type { FileRule, Mistake, RulesInForce } from "../../generated.ts";
import { useLoaded, useSettled } from "../../hooks.ts";
import { VERDICTS } from "../../words.ts";
import { BuiltInRules } from "./built-in.tsx";
import { type RuleSearch, searchFor } from "./search.ts";
import { Trial } from "./trial.tsx";

export function Rules(): JSX.Element {
  const [typed, setTyped] = useState("");
  const [folder, setFolder] = useState("~");
  const { value: rules, error, reload } = useLoaded("rules", useSettled(folder));
  const search = searchFor(typed);
  return (
    <Page title="Rules" tools={<Search label="Search the rules" value={typed} onChange={setTyped} />}>
      {rules && <Mistakes rules={rules} />}
      <div hidden={search.isOn}>
        <Trial folder={folder} setFolder={setFolder} />
      </div>
      {error && <Failure what="the rules" error={error} retry={reload} />}
      {rules && <FileRules all={rules} search={search} />}
      <BuiltInRules search={search} />
    </Page>
  );
}

function Mistakes({ rules: { faults, ignored } }: { rules: RulesInForce }): JSX.Element {
  return (
    <>
      {faults.length > 0 && (
        <Note tone="red">
          <strong>A rule file cannot be read, so every call that could change something asks.</strong>
          {faults.map(line)}
        </Note>
      )}
      {ignored.length > 0 && <Note tone="amber">{ignored.map(line)}</Note>}
    </>
  );
}

function line({ place, problem, advice }: Mistake): JSX.Element {
  return (
    <p>
      <code>{place}</code> <Sentence text={`${problem}; ${advice}`} />
    </p>
  );
}

function FileRules({ all, search }: { all: RulesInForce; search: RuleSearch }): JSX.Element | null {
  const rules = all.rules.filter((rule) => search.matches(rule.id, rule.subject, rule.reason, rule.remedy, rule.place));
  if (search.isOn && rules.length === 0) return null;
  return (
    <Section title="From rule files">
      {rules.length > 0 ? (
        <ul class="card items">{rules.map(fileRule)}</ul>
      ) : (
        <div class="card">
          <Empty icon={ScrollText} title="No rule of your own yet">
            <p>
              Rules in <code class="selectable">{all.user_file}</code> can pass, record, ask about or deny any call.
            </p>
          </Empty>
        </div>
      )}
      {all.longest_grant && <p class="quiet">A grant lasts {all.longest_grant} at most.</p>}
      {all.never_granted.length > 0 && <p class="quiet">No grant covers {all.never_granted.join(", ")}.</p>}
    </Section>
  );
}

function fileRule(rule: FileRule): JSX.Element {
  const verdict = rule.effect && VERDICTS[rule.effect];
  const why = [rule.reason, rule.remedy].filter(Boolean).join(" ");
  return (
    <li class="item rule">
      <span class="effect">
        <Badge tone={verdict?.tone ?? "grey"}>{verdict?.label ?? "Names"}</Badge>
      </span>
      <div class="grow selectable">
        <p>
          <Prose text={capitalized(rule.subject)} />
        </p>
        {why && (
          <p class="quiet">
            <Prose text={why} />
          </p>
        )}
        <p class="quiet">
          {rule.id} · {rule.place}
        </p>
      </div>
    </li>
  );
}
