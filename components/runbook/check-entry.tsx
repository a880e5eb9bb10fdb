import type { ReactElement } from "react";
import { Markdown } from "@/components/ui/lazy-markdown";
import { StateMark } from "@/components/ui/marks";
import type { Guidance } from "@/lib/checks/kind";
import type { CheckEntry } from "@/lib/incident/runbook-schema";

const CHOICES = [
  { advice: "release", state: "released", onRows: "Release", onFile: "Let it go" },
  { advice: "fix", state: "fixed", onRows: "Fix", onFile: "Mend it" },
  { advice: "reject", state: "rejected", onRows: "Reject", onFile: "Send it back" },
] as const;

type Entry = Guidance & Pick<CheckEntry, "level" | "owner"> & Partial<Pick<CheckEntry, "description" | "guidance">>;

/** What a failure means and what to do about it. It fits a side panel, and has no heading of its own. */
export function CheckEntryBody({ entry }: { entry: Entry }): ReactElement {
  return (
    <div className="wrap-anywhere flex flex-col gap-2.5 text-muted">
      {entry.description && <p className="text-ink">{entry.description}</p>}
      {entry.guidance && <Markdown className="border-accent border-l-2 pl-3 text-ink">{entry.guidance}</Markdown>}
      <p>
        {entry.meaning} {entry.why}
      </p>
      <ul className="flex flex-col gap-1.5">
        {CHOICES.map(({ advice, state, onRows, onFile }) => (
          <li key={advice} className="flex gap-2">
            <span aria-hidden className="mt-0.75 flex self-start">
              <StateMark state={state} iconOnly />
            </span>
            <p>
              <b className="font-medium text-ink">{entry.level === "row" ? onRows : onFile}.</b> {entry[advice]}
            </p>
          </li>
        ))}
      </ul>
      {entry.owner && (
        <p>
          Unsure? Ask <b className="font-medium text-ink">{entry.owner}</b>.
        </p>
      )}
    </div>
  );
}
