// Written from crates/window by `UPDATE_TYPES=1 cargo test -p sayso-window`.

export interface Commands {
  start: { argument: null; answer: Start };
  pulse: { argument: null; answer: Pulse };
  welcomed: { argument: null; answer: null };
  close: { argument: null; answer: null };
  quit: { argument: null; answer: null };
  pick_folder: { argument: null; answer: string | null };
  calls: { argument: CallsAfter; answer: Listing };
  changes: { argument: CallsSince; answer: Changes };
  detail: { argument: string; answer: Detail | null };
  chart: { argument: Filter; answer: Chart };
  menus: { argument: null; answer: Menus };
  missed: { argument: null; answer: Missed };
  seen: { argument: Seen; answer: null };
  export: { argument: Export; answer: Saved | null };
  prunable: { argument: Time; answer: Pruned };
  prune: { argument: Time; answer: Pruned };
  past_grants: { argument: number; answer: GrantPage };
  propose: { argument: GrantForm; answer: null };
  revoke: { argument: string; answer: null };
  revoke_all: { argument: null; answer: null };
  offer_retry: { argument: string; answer: null };
  demo: { argument: null; answer: Outcome };
  rules: { argument: string; answer: RulesInForce };
  built_in_rules: { argument: null; answer: Array<BuiltInRule> };
  try_command: { argument: Attempt; answer: Trial };
  narrow_rule: { argument: string; answer: NarrowRule };
  stop_asking: { argument: string; answer: null };
  settings: { argument: null; answer: Settings };
  set_wait: { argument: number; answer: null };
  set_notifications: { argument: boolean; answer: null };
  starts_at_login: { argument: null; answer: boolean };
  start_at_login: { argument: boolean; answer: null };
  agents: { argument: string; answer: Checkup };
  connect: { argument: string; answer: null };
  disconnect: { argument: string; answer: null };
}

/**
 * One irreversible thing that a call would do. Every text may hold the agent's own words.
 */
export type Action = {
/**
 * The kind of harm.
 */
class: Class,
/**
 * Whether a human may approve it.
 */
effect: Effect,
/**
 * The id of the rule that found it.
 */
rule: string,
/**
 * Completes "Claude Code wants to …", as in `delete 14 files`.
 */
summary: string,
/**
 * Where: a folder, remote, cluster, account or host.
 */
target: string,
/**
 * What: files, a branch, a table, a range or recipients.
 */
object: string,
/**
 * What would be gone, where that can be measured.
 */
loss: Loss | null,
/**
 * The commands that lead to it, outermost first, as in `npm run reset` then `rm -rf notes`.
 */
steps: Array<string>,
/**
 * A message's first lines, or a discard's diffstat. Shown, never stored.
 */
preview: string | null,
/**
 * Why it cannot be taken back.
 */
reason: string,
/**
 * What to do instead.
 */
safer: string, };

/**
 * One agent's findings.
 */
export type AgentReport = {
/**
 * Its name on the command line.
 */
id: string,
/**
 * Its name for people.
 */
name: string,
/**
 * Whether it has settings here, or is on the `PATH`.
 */
present: boolean,
/**
 * Whether Sayso is in its settings, or was put there and never uninstalled.
 */
connected: boolean,
/**
 * The worst of its checks.
 */
status: Status,
/**
 * The file that holds its hooks.
 */
file: string,
/**
 * When it last put a tool call to Sayso, whatever the verdict.
 */
last_call: string | null,
/**
 * Empty for an agent that is neither present nor connected.
 */
checks: Array<Check>, };

/**
 * A command to judge. Nothing runs it.
 */
export type Attempt = { command: string, folder: string, shell: Language, };

/**
 * A line of `sayso rules --built-in`.
 */
export type BuiltInRule = { id: string, class: Class, effect: Effect,
/**
 * What it finds, if that is always the same.
 */
does: string | null, reason: string, };

export type CallsAfter = { filter: Filter,
/**
 * An earlier listing's `next`, or `null` for the newest.
 */
after: Position | null, };

export type CallsSince = { filter: Filter, cursor: Cursor, };

/**
 * What is new since a cursor.
 */
export type Changes = {
/**
 * The calls that have arrived or ended and pass the filter, newest first. Each replaces any row with its id.
 */
rows: Array<Row>,
/**
 * Whether a grant was made or has ended.
 */
grants_changed: boolean,
/**
 * For the next time.
 */
cursor: Cursor, };

/**
 * The calls that pass a filter, counted.
 */
export type Chart = {
/**
 * All of them, with those that still wait.
 */
total: number,
/**
 * The days on which one that has ended arrived, oldest first.
 */
days: Array<Day>,
/**
 * The rules that asked most, the busiest first. A rule that forbids or only records does not ask.
 */
rules: Array<Tally>, };

/**
 * One finding. Its texts are plain sentences, with commands in backticks and hidden characters escaped.
 */
export type Check = {
/**
 * What was checked.
 */
topic: Topic,
/**
 * How it went.
 */
status: Status,
/**
 * What was found.
 */
summary: string,
/**
 * What to do about it. Only a check that went well has none.
 */
fix: string | null, };

/**
 * The doctor's report.
 */
export type Checkup = { agents: Array<AgentReport>, system: Array<Check>,
/**
 * Why the project that was asked for was left out, if it was.
 */
unchecked: string | null, };

/**
 * The kind of harm that a Tier-0 action does.
 */
export type Class = "delete" | "overwrite" | "discard" | "force-push" | "database" | "cloud" | "publish" | "send" | "system" | "unseen" | "tamper" | "custom";

/**
 * How far a reader has got. Take it before the first page, so that nothing falls between the two.
 */
export type Cursor = { calls: Progress, grants: Progress, };

/**
 * One local day's calls.
 */
export type Day = {
/**
 * As in `2027-01-02`.
 */
date: string,
/**
 * The calls of each outcome that it has.
 */
counts: { [key in Outcome]?: number }, };

/**
 * All that is known of a call.
 */
export type Detail = {
/**
 * What a list shows.
 */
row: Row,
/**
 * The whole command.
 */
command: string,
/**
 * The agent's name for the tool.
 */
tool: string,
/**
 * Its directory.
 */
cwd: string,
/**
 * The branch that was checked out there.
 */
branch: string | null,
/**
 * What the outcome alone does not say.
 */
detail: string | null,
/**
 * What it would do, the worst first, with each loss as it was shown.
 */
actions: Array<Action>,
/**
 * The grants that covered it.
 */
grants: Array<GrantRecord>, };

/**
 * What a rule does about the action it finds.
 */
export type Effect = "record" | "ask" | "deny";

export type Export = { filter: Filter, format: Format, };

export type FileRule = { id: string,
/**
 * `null` for a rule that only gives a name.
 */
effect: Verdict | null,
/**
 * What it matches, in words.
 */
subject: string, reason: string | null, remedy: string | null,
/**
 * Its file and line.
 */
place: string, };

/**
 * A call must meet every part that is given. The default has every call, those that still wait too.
 */
export type Filter = {
/**
 * It ended in one of these ways.
 */
outcomes: Array<Outcome>,
/**
 * One of its actions has one of these classes.
 */
classes: Array<Class>,
/**
 * The agent's id.
 */
agent: string | null,
/**
 * Its project, or its directory if it names none, is this folder or inside it.
 */
project: string | null,
/**
 * The agent's session.
 */
session: string | null,
/**
 * The agent's machine. Empty for this computer.
 */
host: string | null,
/**
 * This rule found one of its actions.
 */
rule: string | null,
/**
 * This grant covered it.
 */
grant: string | null,
/**
 * It arrived at this time or later.
 */
since: string | null,
/**
 * It arrived before this time.
 */
until: string | null,
/**
 * Each of these words is a part of its command, its directory or its branch, or of an action's summary, target,
 * object, rule or steps. Case and character width do not matter.
 */
search: string, };

/**
 * How entries are written.
 */
export type Format = "json" | "csv";

/**
 * The form for a new grant, as it was filled in.
 */
export type GrantForm = { classes: Array<Class>, folder: string,
/**
 * A pattern. Empty for none.
 */
target: string, minutes: number,
/**
 * Empty for any number.
 */
uses: string, };

/**
 * Some grants that have ended, the last to end first.
 */
export type GrantPage = {
/**
 * The grants.
 */
grants: Array<GrantRecord>,
/**
 * Where the next page starts, if there is one.
 */
next: Position | null, };

/**
 * A grant in the history. [`Filter::grant`](crate::Filter::grant) finds the calls that it covered.
 */
export type GrantRecord = {
/**
 * Its name.
 */
id: string,
/**
 * Where it was asked for, as in `prompt`.
 */
source: string,
/**
 * As in `delete in ~/shop/data`.
 */
summary: string,
/**
 * As in `Claude Code` or `any session`.
 */
holder: string,
/**
 * When the human clicked.
 */
time: string,
/**
 * When it was to end at the latest.
 */
until: string,
/**
 * How many calls it could cover, or `None` for any number.
 */
uses: number | null,
/**
 * How many it covered.
 */
used: number,
/**
 * How it ended, as in `expired`, if it has.
 */
ending: string | null,
/**
 * When it ended, if it has.
 */
ended: string | null, };

export type Grantable = { class: Class,
/**
 * Whether it goes by files alone, and so takes no target.
 */
local: boolean, };

export type Language = "bash" | "zsh" | "powershell" | "cmd";

/**
 * A page of calls, and the moment from which changes to it count.
 */
export type Listing = { rows: Array<Row>, next: Position | null, cursor: Cursor, };

/**
 * What an action would destroy.
 */
export type Loss = {
/**
 * Files with no other copy.
 */
files: number,
/**
 * Their size.
 */
bytes: number,
/**
 * Commits with no other copy.
 */
commits: number,
/**
 * The same in sentences, as in `38 MB. None of it is in git.`
 */
text: string, };

/**
 * The values that the history has for each filter, the most recently seen first.
 */
export type Menus = {
/**
 * The agents.
 */
agents: Array<Tally>,
/**
 * The projects.
 */
projects: Array<Tally>,
/**
 * The latest sessions.
 */
sessions: Array<Tally>,
/**
 * The machines. This computer's value is empty.
 */
hosts: Array<Tally>,
/**
 * The rules.
 */
rules: Array<Tally>, };

/**
 * The calls that no human got to answer: those that timed out, were interrupted or found nobody to ask.
 */
export type Missed = {
/**
 * How many there are.
 */
count: number,
/**
 * The newest of them.
 */
rows: Array<Row>,
/**
 * Leaves out these calls the next time, and no other.
 */
seen: Seen, };

export type Mistake = { place: string, problem: string, advice: string, };

/**
 * What "Stop asking about this" would add, and to which file.
 */
export type NarrowRule = { file: string, toml: string, };

/**
 * How a Tier-0 call ended.
 */
export type Outcome = "approved" | "consented" | "denied" | "timed-out" | "cancelled" | "unavailable" | "forbidden" | "recorded" | "interrupted";

/**
 * A place in a list, which stays right however the history grows.
 */
export type Position = { time_ms: number, id: number, };

/**
 * How far a reader has got in one table. A row changes only once, when it ends.
 */
export type Progress = { last: number,
/**
 * The rows that had not ended.
 */
open: Array<number>, };

/**
 * How much pruning deletes. A call that still waits and a grant that is live always stay.
 */
export type Pruned = {
/**
 * Calls that arrived before the time.
 */
calls: number,
/**
 * Grants that ended before it.
 */
grants: number, };

/**
 * What the page keeps asking for while it is open.
 */
export type Pulse = {
/**
 * Changes whenever a call or a grant is recorded or ends, whoever writes it, and after pruning.
 */
revision: string,
/**
 * How often the history has been pruned or replaced. Rows that were read before may be gone.
 */
prunes: number,
/**
 * How many requests wait for an answer.
 */
waiting: number,
/**
 * The live grants, oldest first.
 */
grants: Array<GrantRecord>,
/**
 * The missed calls that can still be allowed.
 */
retries: Array<string>, };

/**
 * A call in a list. Its long texts are clipped, and those of an action are from its worst.
 */
export type Row = {
/**
 * Its name.
 */
id: string,
/**
 * When it arrived.
 */
time: string,
/**
 * `None` while it waits.
 */
outcome: Outcome | null,
/**
 * The time from arrival to outcome, where that is known.
 */
waited_ms: number | null,
/**
 * The agent's id.
 */
agent: string,
/**
 * The agent's name for people.
 */
agent_name: string,
/**
 * The agent's session.
 */
session: string,
/**
 * The agent's machine, if it is not this one.
 */
host: string | null,
/**
 * Its project, or its directory if it names none.
 */
project: string,
/**
 * The start of its command.
 */
command: string,
/**
 * The kind of harm.
 */
class: Class | null,
/**
 * The rule that found it.
 */
rule: string,
/**
 * As in `delete 14 files`.
 */
summary: string,
/**
 * Where.
 */
target: string,
/**
 * What.
 */
object: string,
/**
 * How many actions it has.
 */
actions: number,
/**
 * Whether `sayso demo` raised it.
 */
demo: boolean, };

/**
 * What the rule files say in one folder.
 */
export type RulesInForce = {
/**
 * Where the user's own rules go, whether or not it exists.
 */
user_file: string, rules: Array<FileRule>,
/**
 * What cannot be read. While there is any, every call that could change something asks.
 */
faults: Array<Mistake>,
/**
 * What is left out, and harms nothing.
 */
ignored: Array<Mistake>,
/**
 * How long a grant can last, in words, if a file says.
 */
longest_grant: string | null,
/**
 * The classes that the files keep out of every grant.
 */
never_granted: Array<Class>, };

export type Saved = { file: string, lines: number, };

/**
 * The calls that had ended at one moment. A time could not say that: a call may end, or be recorded, after a later one.
 */
export type Seen = { calls: Progress,
/**
 * When the newest of them arrived. It tells them from the calls of a new history, whose ids start again.
 */
newest_ms: number, };

export type Settings = { wait_seconds: number, notifications: boolean,
/**
 * The user's rule file, which holds both.
 */
file: string, };

/**
 * What seldom changes.
 */
export type Start = { version: string,
/**
 * The user's home folder.
 */
home: string,
/**
 * Whether the first-run view has been shown and left.
 */
welcomed: boolean,
/**
 * The classes that a grant can name.
 */
grantable: Array<Grantable>, };

/**
 * How a check went, best first.
 */
export type Status = "ok" | "warning" | "failed";

/**
 * The calls that have one value.
 */
export type Tally = {
/**
 * The value, as a [`Filter`] takes it.
 */
value: string,
/**
 * An agent's name for people. For anything else, the value again.
 */
label: string,
/**
 * How many there are.
 */
calls: number,
/**
 * When the newest arrived.
 */
last: string, };

/**
 * A moment, as in `2027-01-02T09:30:00Z`.
 */
export type Time = string;

/**
 * What a check is about.
 */
export type Topic = "installed" | "trusted" | "enabled" | "limit" | "fail-closed" | "answers" | "last-call" | "hook" | "app" | "tray" | "database" | "rules";

/**
 * What `sayso explain` says.
 */
export type Trial = { verdict: Verdict, actions: Array<Action>, unless: Array<Unless>, };

/**
 * An action that counts only if a rule's script fails. Only the hook runs that.
 */
export type Unless = { check: string, action: Action, };

/**
 * What becomes of a whole call. Ordered by severity.
 */
export type Verdict = "pass" | "record" | "ask" | "deny";
