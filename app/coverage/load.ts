import { notFound } from "next/navigation";
import { z } from "zod";
import { found } from "@/app/found";
import type { CoverageScreenProps } from "@/components/coverage/coverage-screen";
import { SHOWN } from "@/components/coverage/shown";
import { getCoverage } from "@/lib/coverage/coverage";
import { PERIODS } from "@/lib/coverage/coverage-schema";
import { reportsOfDay } from "@/lib/coverage/trends";
import type { Workspace } from "@/lib/workspace/workspace";

const MOST_RUNS = 100;
const querySchema = z.object({
  days: z.coerce.number().pipe(z.literal(PERIODS)).optional(),
  day: z.iso.date().optional(),
  show: z.enum(SHOWN).optional(),
});

export function loadCoverage(workspace: Workspace, searchParams: unknown, dataset?: string): CoverageScreenProps {
  const { days, day, show } = querySchema.safeParse(searchParams).data ?? notFound();
  const coverage = found(() => getCoverage(workspace, { dataset, days }));
  const names = coverage.datasets.map((one) => one.dataset);
  const chosen = coverage.trends.days.find((one) => one.day === day);
  return {
    coverage,
    dataset,
    shown: show,
    opened: chosen && { day: chosen, reports: reportsOfDay(workspace, names, chosen.day, MOST_RUNS) },
  };
}
