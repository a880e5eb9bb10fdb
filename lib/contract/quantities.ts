import { z } from "zod";
import { DAY, HOUR, MINUTE } from "@/lib/time";
import { formatCount } from "@/lib/words";
import type { Amount } from "./contract";

/** YAML reads `007` or `true` as other than text. A name or a listed value is always the text. */
export const text = z.union([z.string(), z.number(), z.boolean()], { error: "Expected text." }).transform(String);

/** One name, or a list of them. */
export const names = z
  .union([text, z.array(text).min(1)], { error: "Expected a column's name, or a list of them." })
  .transform((value) => [value].flat());

const AMOUNT = "Expected a number such as 20, or a share such as 1%.";
export const amount = z
  .union([z.number().nonnegative(AMOUNT), z.string().regex(/^\d+(\.\d+)?( ?%)?$/, AMOUNT)], { error: AMOUNT })
  .transform((value): Amount => ({ value: Number.parseFloat(String(value)), percent: String(value).endsWith("%") }));

/** A limit on rows. A bare `0.1` is refused: it is too easily meant as a tenth. */
export const rowLimit = amount.refine(
  ({ value, percent }) => (percent ? value <= 100 : Number.isInteger(value)),
  "Expected a whole count of rows such as 20, or a share up to 100%.",
);

export const formatAmount = ({ value, percent }: Amount): string => `${formatCount(value, 20)}${percent ? "%" : ""}`;

/** Whether `count` is more than `limit`, where a share is of `total`. Shares are compared in whole millionths. */
export const exceeds = (count: number, limit: Amount, total: number): boolean =>
  limit.percent
    ? BigInt(count) * 100_000_000n > BigInt(Math.round(limit.value * 1e6)) * BigInt(total)
    : count > limit.value;

const MILLISECONDS = { s: 1000, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const DURATION = "Expected a duration such as 90m, 24h or 7d.";

/** In milliseconds. */
export const duration = z
  .string({ error: DURATION })
  .regex(/^\d{1,6}(\.\d+)? ?[smhdw]$/, DURATION)
  .transform((value) => Math.round(Number.parseFloat(value) * MILLISECONDS[value.at(-1) as keyof typeof MILLISECONDS]))
  .refine((value) => value > 0, "A duration must be longer than zero.");

/** As a contract writes it. */
export function formatDuration(milliseconds: number): string {
  const unit = (["d", "h", "m"] as const).find(
    (name) => milliseconds % MILLISECONDS[name] === 0 && (name !== "d" || milliseconds > 2 * MILLISECONDS.d),
  );
  return `${milliseconds / MILLISECONDS[unit ?? "s"]}${unit ?? "s"}`;
}

export const wholeNumber = z.int({ error: "Expected a whole number." }).nonnegative("Expected zero or more.");
