import { z } from "zod";
import { COLUMN_TYPES } from "@/lib/contract/vocabulary";
import { refused } from "@/lib/errors";

export const deliveredColumnSchema = z.object({
  name: z.string(),
  type: z.enum(COLUMN_TYPES),
  scale: z.int().optional(),
});
export type DeliveredColumn = z.infer<typeof deliveredColumnSchema>;

export const deliveredRunSchema = z.object({ run: z.string(), file: z.string(), count: z.int(), retracted: z.int() });

export const DELIVERY_PARTS = ["retractions", "rows"] as const;
export type DeliveryPart = (typeof DELIVERY_PARTS)[number];

const fileSchema = z.object({
  path: z.string().describe("Relative to the manifest."),
  sha256: z.string(),
  bytes: z.int(),
});

export const deliveredTablesSchema = z.object({ rows: z.string(), retractions: z.string() });

export const manifestSchema = z.object({
  dataset: z.string(),
  delivery: z.int(),
  entry: z.string().describe("Its entry in the ledger."),
  checksum: z
    .string()
    .describe("The hash of that entry, which covers the files as first delivered. A purge does not change it."),
  previous_checksum: z
    .string()
    .nullable()
    .describe("The previous delivery's `checksum`. Null for the first delivery and for a reset."),
  reset: z
    .boolean()
    .describe(
      "After a restore: remove every row but those that the retractions file lists in `_keep`, then load the rows.",
    ),
  at: z.iso.datetime(),
  actor: z.string(),
  count: z.int().describe("The rows that it delivered."),
  retracted: z.int().describe("The rows of earlier deliveries to remove before these are loaded."),
  erased: z.int().describe("Those of its rows that a purge has since erased from the file."),
  runs: z.array(deliveredRunSchema),
  columns: z.array(deliveredColumnSchema).describe("The dataset's columns, under their names in the file."),
  files: z.object({ rows: fileSchema, retractions: fileSchema }).nullable(),
  tables: deliveredTablesSchema.optional().describe("In place of files, for rows that were checked on Trino."),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const deliverySchema = manifestSchema.extend({
  received: z.boolean().describe("False until its caller has its files. Till then no newer delivery is made."),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const deliveryIdSchema = z
  .string()
  .min(1, "An id cannot be empty.")
  .max(255)
  .describe("The same id gives the same delivery again, for a task that is retried.");

export const lastLoadedSchema = z
  .int()
  .min(0)
  .max(999_999_999)
  .describe("The number of the last delivery that downstream loaded, or 0 for none.");

export const restoreStateSchema = z.object({
  status: z
    .enum(["paused", "reset_pending", "resumed"])
    .describe("`paused` until `last_loaded` is given; `reset_pending` while the next delivery is a reset."),
  restored_at: z.iso.datetime(),
  restored_by: z.string(),
  last_known: z.int().describe("The number of the workspace's latest delivery, or 0 for none."),
  last_loaded: lastLoadedSchema.nullable(),
});
export type RestoreState = z.infer<typeof restoreStateSchema>;

export const offerSchema = z.object({
  delivery: deliverySchema.nullable().describe("Null when nothing is new."),
  more: z.boolean().describe("More may be owed, behind a change of schema or an earlier delivery. Deliver again."),
});
export type Offer = z.infer<typeof offerSchema>;

export function filesOf({ delivery, files, tables }: Manifest): NonNullable<Manifest["files"]> {
  if (!files) throw refused(`Delivery ${delivery} has no files: its rows are in the table ${tables?.rows}.`);
  return files;
}

/** Retractions have a folder of their own, where no `*.parquet` that is meant for rows finds them. */
export function deliveryPaths(dataset: string, delivery: number): Record<DeliveryPart | "manifest", string> {
  const stem = `${dataset}-${String(delivery).padStart(6, "0")}`;
  return { rows: `${stem}.parquet`, retractions: `retractions/${stem}.parquet`, manifest: `${stem}.manifest.json` };
}
