import { sql } from "kysely";
import { z } from "zod";
import { getContract } from "@/lib/contract/version";
import { notFound } from "@/lib/errors";
import { lakeSchema } from "@/lib/run/run";
import { type Checksum, checksumSchema } from "@/lib/workspace/stored-files";
import type { DeliveryTables } from "@/lib/workspace/tables/delivery";
import { query, type Workspace } from "@/lib/workspace/workspace";
import {
  DELIVERY_PARTS,
  type Delivery,
  type DeliveryPart,
  deliveredColumnSchema,
  deliveredRunSchema,
  deliveredTablesSchema,
  deliveryPaths,
  filesOf,
} from "./delivery-schema";

export const tables = query.withTables<DeliveryTables>();

/** A delivery within a Trino cluster, and the work tables that hold it until it has arrived. */
const lakeDeliverySchema = z.object({
  address: lakeSchema.shape.address,
  tables: deliveredTablesSchema,
  staged: deliveredTablesSchema,
});
export type LakeDelivery = z.infer<typeof lakeDeliverySchema>;

/** The body of a `deliver` entry. It has either files or `lake`. */
export const deliveryBodySchema = z.object({
  delivery: z.int(),
  reset: z.boolean().optional(),
  count: z.int(),
  retracted: z.int(),
  runs: z.array(deliveredRunSchema),
  /** Under the dataset's own names. */
  columns: z.array(deliveredColumnSchema),
  /** Their names in the file. */
  names: z.array(z.string()),
  rows: checksumSchema.optional(),
  retractions: checksumSchema.optional(),
  lake: lakeDeliverySchema.optional(),
});
export type DeliveryBody = z.infer<typeof deliveryBodySchema>;

/** The body of an `erase` entry, which names the file that takes the place of a delivery's rows. */
export const erasureBodySchema = z.object({
  delivery: z.int(),
  erased: z.int().default(0),
  rows: checksumSchema.optional(),
});

export const deliveryRecords = tables
  .selectFrom("deliveries")
  .innerJoin("entries", "entries.seq", "deliveries.seq")
  .innerJoin("entries as latest", "latest.seq", "deliveries.rows_seq")
  .select(({ selectFrom }) =>
    selectFrom("deliveries as previous")
      .innerJoin("entries as previous_entry", "previous_entry.seq", "previous.seq")
      .select("previous_entry.hash")
      .whereRef("previous.dataset", "=", "deliveries.dataset")
      .where("previous.number", "=", sql<number>`deliveries.number - 1`)
      .as("previousHash"),
  )
  .select([
    "deliveries.dataset",
    "received",
    "entries.hash",
    "entries.id",
    "entries.at",
    "entries.actor",
    "entries.body",
  ])
  .select("latest.body as latest");

type DeliveryRecord = Record<"dataset" | "id" | "hash" | "at" | "actor" | "body" | "latest", string> & {
  received: number;
  previousHash: string | null;
};

export function deliveryOf({
  dataset,
  received,
  id,
  hash,
  previousHash,
  at,
  actor,
  body,
  latest,
}: DeliveryRecord): Delivery {
  const {
    delivery,
    count,
    retracted,
    runs,
    columns,
    names,
    retractions,
    lake,
    reset = false,
  } = deliveryBodySchema.parse(JSON.parse(body));
  const { erased, rows } = erasureBodySchema.parse(JSON.parse(latest));
  const paths = deliveryPaths(dataset, delivery);
  return {
    dataset,
    delivery,
    entry: id,
    checksum: hash,
    previous_checksum: previousHash,
    reset,
    at,
    actor,
    count,
    retracted,
    erased,
    runs,
    columns: columns.map((column, position) => ({ ...column, name: names[position] ?? column.name })),
    files:
      rows && retractions
        ? { rows: { path: paths.rows, ...rows }, retractions: { path: paths.retractions, ...retractions } }
        : null,
    tables: lake?.tables,
    received: received === 1,
  };
}

export interface DeliveriesWanted {
  since?: number;
  before?: number;
  newestFirst?: boolean;
  limit?: number;
}

/** Oldest first, unless asked otherwise. */
export function listDeliveries(
  workspace: Workspace,
  dataset: string,
  { since = 0, before = Number.MAX_SAFE_INTEGER, newestFirst, limit = -1 }: DeliveriesWanted = {},
): Delivery[] {
  getContract(workspace, dataset);
  const wanted = deliveryRecords
    .where("deliveries.dataset", "=", dataset)
    .where("number", ">", since)
    .where("number", "<", before);
  return workspace.all(wanted.orderBy("number", newestFirst ? "desc" : "asc").limit(limit)).map(deliveryOf);
}

export function getDelivery(workspace: Workspace, dataset: string, number: number): Delivery {
  const [found] = listDeliveries(workspace, dataset, { since: number - 1, before: number + 1 });
  if (!found) throw notFound(`${dataset} has no delivery ${number}.`);
  return found;
}

export function latestDelivery(workspace: Workspace, dataset: string): (DeliveryBody & { received: boolean }) | null {
  const found = workspace.get(
    deliveryRecords.where("deliveries.dataset", "=", dataset).orderBy("number", "desc").limit(1),
  );
  return found ? { ...deliveryBodySchema.parse(JSON.parse(found.body)), received: found.received === 1 } : null;
}

export function markReceived(workspace: Workspace, dataset: string, number: number): Delivery {
  workspace.run(
    tables.updateTable("deliveries").set({ received: 1 }).where("dataset", "=", dataset).where("number", "=", number),
  );
  return getDelivery(workspace, dataset, number);
}

/** Relative to the workspace. The checksum is in the name, so that a purge can put a new file beside the old. */
export const storedName = (entry: string, part: DeliveryPart, { sha256 }: Checksum): string =>
  `deliveries/${entry}/${part}-${sha256.slice(0, 16)}.parquet`;

export const storedPath = (workspace: Workspace, delivery: Delivery, part: DeliveryPart): string =>
  workspace.path(storedName(delivery.entry, part, filesOf(delivery)[part]));

/** Every file of every delivery, relative to the workspace, with the checksum that the ledger gives it. */
export const storedDeliveryFiles = (workspace: Workspace): (Checksum & { path: string })[] =>
  workspace
    .all(deliveryRecords.orderBy("deliveries.seq"))
    .map(deliveryOf)
    .flatMap(({ entry, files }) =>
      files ? DELIVERY_PARTS.map((part) => ({ ...files[part], path: storedName(entry, part, files[part]) })) : [],
    );
