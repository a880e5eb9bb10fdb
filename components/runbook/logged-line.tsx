import clsx from "clsx";
import {
  Bell,
  CheckCheck,
  CircleCheck,
  CircleDashed,
  Copy,
  Forward,
  Hand,
  LockOpen,
  type LucideIcon,
  MessageSquare,
  RefreshCw,
  RotateCcw,
  Siren,
  Undo2,
  UserRound,
} from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { OriginList } from "@/components/log/origin-list";
import { VIA } from "@/components/log/via";
import { links } from "@/components/shell/links";
import { Badge } from "@/components/ui/badge";
import { CellValue } from "@/components/ui/cell-value";
import { Link } from "@/components/ui/link";
import { StateMark } from "@/components/ui/marks";
import { Time } from "@/components/ui/time";
import { ALERT_TITLES } from "@/lib/incident/alerts/alert-schema";
import { CHANNEL_NAMES } from "@/lib/incident/alerts/channel-schema";
import type { IncidentAction } from "@/lib/incident/incident-schema";
import type { Logged } from "@/lib/incident/runbook-schema";
import type { RowState } from "@/lib/run/report-schema";
import type { DecisionAction } from "@/lib/triage/decision-schema";
import { counted } from "@/lib/words";

type Sign = RowState | LucideIcon;
type Of<Type> = Extract<Logged, { type: Type }>;

const DECISIONS: Record<DecisionAction, [Sign, string]> = {
  release: ["released", "released"],
  fix: ["fixed", "fixed"],
  reject: ["rejected", "rejected"],
  keep: [Copy, "settled the duplicates among"],
  undo: [Undo2, "undid a decision"],
  recheck: [RefreshCw, "rechecked and accepted"],
  unblock: [LockOpen, "unblocked the run"],
  carry: [Forward, "carried over the decisions on"],
  supersede: [Forward, "closed or reopened"],
  withdraw: [Undo2, "withdrew the run and its"],
};

const EVENTS: Record<IncidentAction, [Sign, string]> = {
  incident: [Siren, "opened the incident"],
  acknowledge: [Hand, "acknowledged the incident"],
  assign: [UserRound, "handed it to"],
  note: [MessageSquare, "noted"],
  tick: [CircleCheck, "ticked off this step"],
  untick: [CircleDashed, "unticked this step"],
  resolve: [CheckCheck, "resolved the incident"],
  reopen: [RotateCcw, "reopened the incident"],
};

const SENDS = { sent: "sent to", waiting: "waiting for", failing: "keeps failing to reach", failed: "could not reach" };
const MOST_NAMED = 5;

function Line({
  sign: Sign,
  at,
  what,
  children,
}: {
  sign: Sign;
  at: string;
  what: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <li className="flex break-inside-avoid gap-2.5 px-3 py-2">
      <span aria-hidden className="mt-0.75 flex self-start text-faint">
        {typeof Sign === "string" ? <StateMark state={Sign} iconOnly /> : <Sign />}
      </span>
      <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-1">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <p className="text-muted [&_b]:font-medium [&_b]:text-ink">{what}</p>
          <Time at={at} as="absolute" className="text-faint text-xs" />
        </div>
        {children}
      </div>
    </li>
  );
}

function DecisionLine({ logged, run }: { logged: Of<"decision">; run: string }): ReactElement {
  const { action, actor, via, at, count, rows, check, changes, reason, origins, undone_by } = logged;
  const [sign, verb] = DECISIONS[action];
  const named = count <= MOST_NAMED && rows.length === count;
  const rowLink = (row: number, at: number): ReactNode => [
    at > 0 && ", ",
    <Link key={row} href={links.review(run, { state: "all", row })} className="link">
      {row}
    </Link>,
  ];
  const what = (
    <>
      <span className={clsx(undone_by && "line-through")}>
        <b>{actor}</b> {verb} {action === "undo" && count > 0 && "on "}
        {count > 0 && (named ? [count === 1 ? "row " : "rows ", rows.map(rowLink)] : <b>{counted(count, "row")}</b>)}
        {check && (
          <>
            {" "}
            for <code>{check}</code>
          </>
        )}
      </span>
      {via !== "browser" && <span className="text-faint text-xs"> · {VIA[via] ?? via}</span>}
      {undone_by && <Badge className="ml-2">Undone</Badge>}
    </>
  );
  return (
    <Line sign={sign} at={at} what={what}>
      {changes.slice(0, MOST_NAMED).map(({ row, column, before, after }) => (
        <p key={`${row} ${column}`} className="text-xs">
          <span className="text-faint">
            {count > 1 && `Row ${row} · `}
            {column}
          </span>{" "}
          <CellValue value={before} className="text-muted" /> <span className="text-faint">→</span>{" "}
          <CellValue value={after} />
        </p>
      ))}
      <p className="whitespace-pre-line">{reason}</p>
      <OriginList origins={origins} />
    </Line>
  );
}

function EventLine({ logged: { action, actor, at, owner, reason } }: { logged: Of<"event"> }): ReactElement {
  const [sign, verb] = EVENTS[action];
  const what = (
    <>
      <b>{actor}</b> {verb} {action === "assign" && <b>{owner}</b>}
    </>
  );
  return (
    <Line sign={sign} at={at} what={what}>
      {reason && action !== "incident" && <p className="whitespace-pre-line">{reason}</p>}
    </Line>
  );
}

function AlertLine({ logged: { kind, at, channels } }: { logged: Of<"alert"> }): ReactElement {
  const sends = new Set(channels.map((channel) => `${SENDS[channel.state]} ${CHANNEL_NAMES[channel.kind]}`));
  const troubled = channels.some(({ state }) => state === "failing" || state === "failed");
  const what = (
    <>
      Alert <b>{ALERT_TITLES[kind]}</b>:{" "}
      <span className={clsx(troubled && "text-critical")}>{[...sends].join(", ") || "no channel takes it"}</span>
    </>
  );
  return <Line sign={Bell} at={at} what={what} />;
}

export function LoggedLine({ logged, run }: { logged: Logged; run: string }): ReactElement {
  if (logged.type === "decision") return <DecisionLine logged={logged} run={run} />;
  return logged.type === "event" ? <EventLine logged={logged} /> : <AlertLine logged={logged} />;
}
