import {
  Bell,
  Check,
  CheckCheck,
  CopyCheck,
  Database,
  Dot,
  Eraser,
  Eye,
  FileCheck,
  FileCode,
  Forward,
  Hourglass,
  KeyRound,
  LockOpen,
  type LucideIcon,
  MessageSquare,
  PackageCheck,
  RefreshCw,
  Repeat,
  Siren,
  Undo2,
  UserRound,
} from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { StateMark } from "@/components/ui/marks";
import { Time } from "@/components/ui/time";
import type { LogLine } from "@/lib/log/log-schema";
import type { RowState } from "@/lib/run/report-schema";
import { counted, formatCount } from "@/lib/words";
import { OriginList } from "./origin-list";
import { VIA } from "./via";

const SIGNS: Record<string, RowState | LucideIcon> = {
  release: "released",
  fix: "fixed",
  reject: "rejected",
  keep: CopyCheck,
  wait: Hourglass,
  undo: Undo2,
  recheck: RefreshCw,
  unblock: LockOpen,
  run: FileCheck,
  contract: FileCode,
  deliver: PackageCheck,
  resume_deliveries: PackageCheck,
  restore: Database,
  incident: Siren,
  acknowledge: Eye,
  note: MessageSquare,
  tick: Check,
  resolve: CheckCheck,
  purge: Eraser,
  erase: Eraser,
  carry: Forward,
  supersede: Forward,
  withdraw: Undo2,
  stop_waiting: Hourglass,
  reopen: Siren,
  assign: UserRound,
  untick: Undo2,
};

/** Changes to settings go by what they change. */
const SUBJECTS: [RegExp, LucideIcon][] = [
  [/invit|join|person|role/, UserRound],
  [/token|password/, KeyRound],
  [/channel/, Bell],
  [/source/, Database],
  [/rule/, Repeat],
];
const MOST_RUNS = 2;

export const LOG_COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_auto] gap-x-5 px-4 lg:grid-cols-[7.5rem_8.5rem_11rem_minmax(0,2fr)_minmax(0,3fr)]";

const DECIDES_ROWS = ["release", "fix", "reject", "keep"];

/** Where exactly the rows that an entry counts can be seen. */
function rowsLink({ seq, action, dataset, runs: [first, ...others] }: LogLine): string | null {
  if (action === "deliver" && dataset !== null) return links.deliveries(dataset);
  if (!first || others.length > 0) return null;
  if (action === "run") return links.review(first.run, { state: "all" });
  return DECIDES_ROWS.includes(action) ? links.review(first.run, { state: "all", entry: seq }) : null;
}

function RowCount({ line }: { line: LogLine }): ReactElement | null {
  if (!line.rows) return null;
  const href = rowsLink(line);
  const words = counted(line.rows, "row");
  return (
    <span className="text-muted tabular-nums">
      {href ? (
        <Link href={href} className="link">
          {words}
        </Link>
      ) : (
        words
      )}
    </span>
  );
}

export function LogEntry({ line }: { line: LogLine }): ReactElement {
  const { at, actor, via, action, dataset, runs, version, step, reason, summary, origins } = line;
  const Sign = SIGNS[action] ?? SUBJECTS.find(([words]) => words.test(action))?.[1] ?? Dot;
  return (
    <li className={`${LOG_COLUMNS} items-baseline gap-y-1 py-2.5 hover:bg-canvas`}>
      <Time at={at} as="absolute" className="text-faint text-xs max-lg:order-1" />
      <p className="min-w-0 max-lg:order-2 max-lg:col-span-full max-lg:flex max-lg:items-baseline max-lg:gap-2">
        <span className="block truncate" title={actor}>
          {actor}
        </span>
        <span className="block text-faint text-xs">{VIA[via] ?? via}</span>
      </p>
      <p className="flex flex-wrap items-baseline gap-x-2" title={line.id}>
        <span aria-hidden className="flex self-center text-faint">
          {typeof Sign === "string" ? <StateMark state={Sign} iconOnly /> : <Sign />}
        </span>
        <span className="font-medium first-letter:uppercase">{action.replace(/[_.]/g, " ")}</span>
        <RowCount line={line} />
        {version !== null && dataset !== null && (
          <Link href={links.contract(dataset, { tab: "versions", version })} className="link text-muted">
            version {version}
          </Link>
        )}
      </p>
      <p className="flex min-w-0 flex-col items-start max-lg:empty:hidden max-lg:order-3 max-lg:col-span-full">
        {dataset !== null && (
          <Link href={links.dataset(dataset)} className="max-w-full truncate rounded-xs hover:text-accent">
            {dataset}
          </Link>
        )}
        {runs.slice(0, MOST_RUNS).map(({ run, file }) => (
          <Link
            key={run}
            href={links.report(run)}
            className="max-w-full truncate rounded-xs font-mono text-2xs/4.5 text-faint hover:text-accent"
          >
            {file}
          </Link>
        ))}
        {runs.length > MOST_RUNS && (
          <span className="text-faint text-xs">and {formatCount(runs.length - MOST_RUNS)} more</span>
        )}
      </p>
      <div className="wrap-anywhere text-muted empty:hidden max-lg:order-4 max-lg:col-span-full">
        {step && <Badge className="mr-2">{step}</Badge>}
        {[summary, reason].filter(Boolean).join(" ")}
        <OriginList origins={origins} />
      </div>
    </li>
  );
}
