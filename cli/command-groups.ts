/** The commands in the order of the work, for the help and the reference page. */
const GROUPS: Record<string, string[]> = {
  Checking: ["draft", "check", "contract", "runs", "report", "failures"],
  Triage: [
    "causes",
    "suggest",
    "release",
    "fix",
    "reject",
    "keep",
    "undo",
    "recheck",
    "unblock",
    "withdraw",
    "rule",
    "log",
  ],
  Delivering: ["deliver", "deliveries", "export"],
  "On call": ["incident", "channel", "monitor"],
};
const REST = "Running it";

/** `names` under their headings. A command that no group lists falls under the last. */
export function grouped(names: readonly string[]): [heading: string, names: string[]][] {
  const listed = Object.values(GROUPS).flat();
  return [...Object.entries(GROUPS), [REST, names.filter((name) => !listed.includes(name))]];
}
