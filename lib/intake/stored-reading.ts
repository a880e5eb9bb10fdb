import { z } from "zod";
import { storedColumnSchema, storedReadOptionsSchema } from "@/lib/contract/stored-contract";
import type { ShapeOf } from "@/lib/zod-shape";
import type { ReadColumn, Reading } from "./reading";

const storedReadColumnSchema = z.object({
  ...storedColumnSchema.shape,
  mark: z.enum([".", ","]).optional(),
  currency: z.string().optional(),
  accounting: z.boolean().optional(),
  precision: z.int().optional(),
  layout: z.string().optional(),
  locale: z.string().optional(),
  source: z.enum(["declared", "extra", "absent", "ambiguous"]),
} satisfies ShapeOf<ReadColumn>);

/** A `Reading` in a run's ledger entry. It must accept what every released version wrote. */
export const storedReadingSchema: z.ZodType<Reading> = z.object({
  columns: z.array(storedReadColumnSchema),
  timezone: z.string(),
  missing: z.array(z.string()),
  notices: z.array(z.string()),
  settled: storedReadOptionsSchema.optional(),
} satisfies ShapeOf<Reading>);
