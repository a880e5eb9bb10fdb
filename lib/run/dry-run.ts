import { hasPreviousVersions } from "./describe-changes";
import type { RecordChanges } from "./report-schema";

/** The `run` of a report that was not recorded. */
export const DRY_RUN_ID = "dry-run";

/** False for a file that has only new rows and overlaps no run. */
export const affectsEarlierRuns = ({
  changes,
  overlaps,
}: {
  changes?: RecordChanges | null;
  overlaps: string[];
}): boolean => overlaps.length > 0 || (changes ? hasPreviousVersions(changes) : false);
