import { z } from "zod";

const parameterSchema = z.object({
  /** A `cell` is the whole text of a cell, and is formatted as `column=text`. `computed` text is inserted unchanged. */
  type: z.enum(["cell", "computed"]),
  /** The column of the stored failures file that holds it: `value` or `parameter_N`. */
  field: z.string(),
  /** The dataset column that it is derived from; null if it reveals no value. */
  column: z.string().nullable(),
});

/** A failure message as a run's ledger entry stores it. It holds no cell value. */
export const messageTemplateSchema = z.object({
  check: z.string(),
  code: z.string(),
  parts: z.array(z.union([z.string(), parameterSchema])),
});
export type MessageTemplate = z.infer<typeof messageTemplateSchema>;
