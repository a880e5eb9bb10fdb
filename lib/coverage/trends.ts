import { sql } from "kysely";
import { reportOf } from "@/lib/run/report";
import type { Report } from "@/lib/run/report-schema";
import { recordOf, runsWithRecords } from "@/lib/run/run";
import { DAY } from "@/lib/time";
import type { Workspace } from "@/lib/workspace/workspace";
import type { Period, Resolution, Trends } from "./coverage-schema";
import { IS_BACKLOG_RUN, IS_COUNTED_RUN } from "./run-filters";
import { tables } from "./tables";

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

function resolutionOf(incidents: { took: number }[] = []): Resolution {
  const times = Float64Array.from(incidents, ({ took }) => took).sort();
  const [low, high] = [times[(times.length - 1) >> 1], times[times.length >> 1]];
  return { resolved: times.length, median_ms: low === undefined || high === undefined ? null : (low + high) / 2 };
}

/** Day by day up to `now`. A run counts on the day of its own time, and a replaced or withdrawn one not at all. */
export function trendsOf(workspace: Workspace, datasets: string[], period: Period, now: Date): Trends {
  const first = now.getTime() - (period - 1) * DAY;
  const since = dayOf(first);
  const standing = tables.selectFrom("runs").where("dataset", "in", datasets).where(IS_COUNTED_RUN);
  const checked = workspace.all(
    standing
      .select(sql<string>`substr(at, 1, 10)`.as("day"))
      .select(({ fn }) => [
        fn.countAll<number>().as("runs"),
        fn.sum<number>("total").as("total"),
        fn.sum<number>("clean").as("clean"),
      ])
      .where("at", ">=", since)
      .groupBy("day"),
  );
  const changes = workspace.all(
    tables
      .selectFrom("open_changes")
      .innerJoin("runs", "runs.id", "open_changes.run")
      .select(({ fn }) => ["day", fn.sum<number>("change").as("change")])
      .where("open_changes.dataset", "in", datasets)
      .where("change", "!=", 0)
      .where(IS_BACKLOG_RUN)
      .groupBy("day"),
  );
  // An incident that took over from a replaced run's has lasted since the first of its thread opened.
  const resolved = workspace.all(
    tables
      .selectFrom("incidents as last")
      .innerJoin("incidents as first", "first.id", "last.thread")
      .leftJoin("runs", "runs.id", "last.run")
      .select([
        sql<string>`substr(last.resolved_at, 1, 10)`.as("day"),
        sql<number>`max(0, round(1000 * (unixepoch(last.resolved_at, 'subsec') - unixepoch(first.opened_at, 'subsec'))))`.as(
          "took",
        ),
      ])
      .where("last.dataset", "in", datasets)
      .where("last.resolved_at", ">=", since)
      .where("runs.replaced_by", "is", null),
  );

  const checkedOn = new Map(checked.map((one) => [one.day, one]));
  const resolvedOn = new Map(resolved.map(({ day }): [string, typeof resolved] => [day, []]));
  for (const incident of resolved) resolvedOn.get(incident.day)?.push(incident);
  const days = Array.from({ length: period }, (_, at) => dayOf(first + at * DAY)).map((day) => ({
    ...(checkedOn.get(day) ?? { day, runs: 0, total: 0, clean: 0 }),
    open: changes.reduce((open, one) => (one.day <= day ? open + one.change : open), 0),
    ...resolutionOf(resolvedOn.get(day)),
  }));
  return { days, resolution: resolutionOf(resolved) };
}

/** The runs behind a day of the trends, those with the most quarantined rows first. */
export function reportsOfDay(workspace: Workspace, datasets: string[], day: string, limit: number): Report[] {
  const runs = runsWithRecords
    .where("runs.dataset", "in", datasets)
    .where(IS_COUNTED_RUN)
    .where("runs.at", ">=", day)
    .where("runs.at", "<", dayOf(Date.parse(day) + DAY));
  return workspace.all(runs.orderBy(sql`clean - total`).limit(limit)).map((row) => reportOf(row, recordOf(row)));
}
