import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { contractFromUpload } from "@/lib/contract/sources";
import { findContract } from "@/lib/contract/version";
import { deliver } from "@/lib/delivery/deliver";
import { notFound } from "@/lib/errors";
import { actOnIncident } from "@/lib/incident/act";
import type { IncidentRequest } from "@/lib/incident/incident-schema";
import { checkFile } from "@/lib/run/check-file";
import { DAY, MINUTE } from "@/lib/time";
import { decide } from "@/lib/triage/decide";
import type { Decider } from "@/lib/triage/decision";
import { addRule } from "@/lib/triage/rules/rules";
import { withScratch } from "@/lib/workspace/stored-files";
import { query, type Workspace } from "@/lib/workspace/workspace";
import { csvOf, FEEDS, type Feed, FRIDGES, PAYMENTS, STOCK, seeded } from "./feeds";

const DAYS = 30;
/** Days are counted back from the last file, which is day 0. */
const RULE_DAY = 12;
const RESEND_DAY = 17;
/** Added with the last file: any earlier, and the server would find the month's files late while it is made. */
const DEADLINES = "\nexpected_every: 36h\nresolve_within: 3d\n";

/** One thing that happens in the month. Doing it twice with the same `request` does it once. */
export interface Step {
  at: Date;
  happen(workspace: Workspace, request: string): unknown;
}

function runAt(workspace: Workspace, { dataset }: Feed, at: Date): string {
  const runs = query.selectFrom("runs").select("id").where("dataset", "=", dataset);
  const run = workspace.get(runs.where("at", "=", at.toISOString()));
  if (!run) throw notFound(`${dataset} has no run at ${at.toISOString()}.`);
  return run.id;
}

interface Arrival {
  at: Date;
  name: string;
  csv(): string;
  isLast?: boolean;
  replaces?: Date;
}

const arrives = (feed: Feed, { at, name, csv, isLast, replaces }: Arrival): Step => ({
  at,
  happen: (workspace) =>
    withScratch(workspace, async (scratch) => {
      const path = join(scratch, name);
      await writeFile(path, csv());
      const current = findContract(workspace, feed.dataset)?.text;
      const text = !current ? feed.contract : isLast && current === feed.contract ? current + DEADLINES : null;
      await checkFile(workspace, {
        file: { path, name },
        contract: text ? contractFromUpload(workspace, { text }) : { dataset: feed.dataset },
        actor: { name: "nightly-load", via: "api" },
        at,
        loggedAt: at,
        replaces: replaces && runAt(workspace, feed, replaces),
      });
    }),
});

function stepsOfDay(feed: Feed, ago: number, came: Date): Step[] {
  const seed = 100 * FEEDS.indexOf(feed) + ago;
  const draw = seeded(seed);
  const after = (minutes: number): Date => new Date(came.getTime() + minutes * MINUTE);
  const day = after(-1440).toISOString().slice(0, 10);
  const name = `${feed.dataset}_${day}.csv`;
  const faults = feed.faults.filter(({ every }) => (ago + FEEDS.indexOf(feed)) % every === 0);
  const actor = { name: draw(3) === 0 ? "night-shift" : "day-shift", via: "browser" } as const;
  const does = (minutes: number, act: (workspace: Workspace, run: string, by: Decider) => unknown): Step => ({
    at: after(minutes),
    happen: (workspace, request) =>
      act(workspace, runAt(workspace, feed, came), { actor, request, at: after(minutes) }),
  });
  const handles = (minutes: number, asked: IncidentRequest): Step =>
    does(minutes, (workspace, run, by) => actOnIncident(workspace, run, asked, by));
  const csv = (): string => csvOf(feed, day, faults, seeded(seed));

  if (feed === FRIDGES && ago === RESEND_DAY) {
    return [
      arrives(feed, { at: came, name, csv: () => csv().replace("celsius", "temp") }),
      handles(12, { action: "acknowledge" }),
      handles(25, { action: "note", text: "A column was renamed in the export. Asked the vendor for a resend." }),
      arrives(feed, { at: after(310), name: name.replace(".", "_resent."), csv, replaces: came }),
    ];
  }

  const byHand = faults.filter((fault) => !(ago < RULE_DAY && fault === PAYMENTS.faults[0]));
  const steps = [arrives(feed, { at: came, name, csv, isLast: ago === 0 })];
  if (ago % 6 === 0) {
    const request = { dataset: feed.dataset, id: `load-${day}`, actor: { name: "nightly-load", via: "api" } } as const;
    steps.push(does(5, (workspace, _, { at }) => deliver(workspace, { ...request, at }, async () => {})));
  }
  if (byHand.length === 0 || (ago === 0 && feed === PAYMENTS)) return steps;
  const seen = 10 + draw(40);
  steps.push(handles(seen, { action: "acknowledge" }), handles(seen + 2, { action: "tick", step: "Detect" }));
  if (ago <= 1)
    return [...steps, handles(seen + 5, { action: "note", text: "Asked the sender to confirm these rows." })];

  // The team gets quicker as the month goes on, and the stores are slow to confirm a count.
  const took = 60 + draw(60 + 15 * ago) + (feed === STOCK ? 1440 * draw(2) : 0);
  for (const [nth, { check, remedy, reason }] of byHand.entries()) {
    steps.push(
      does(took + nth, (workspace, run, by) =>
        decide(workspace, { ...remedy, selection: { runs: [{ run }], check }, reason }, by),
      ),
    );
    if (ago === RULE_DAY && feed === PAYMENTS && nth === 0)
      steps.push(
        does(took + 10, (workspace, _, by) =>
          addRule(workspace, feed.dataset, { decision: { ...remedy, check }, reason }, by),
        ),
      );
  }
  return steps;
}

/** A month in the life of three feeds, in order. The last files come at 02:00 UTC, at least two hours before `end`. */
export function monthUpTo(end: Date): Step[] {
  const lastMidnight = Math.floor((end.getTime() - 240 * MINUTE) / DAY) * DAY;
  return FEEDS.flatMap((feed, nth) =>
    Array.from({ length: DAYS }, (_, ago) =>
      stepsOfDay(feed, ago, new Date(lastMidnight - ago * DAY + (120 + 10 * nth) * MINUTE)),
    ).flat(),
  ).sort((a, b) => a.at.getTime() - b.at.getTime());
}
