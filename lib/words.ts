/** Whole numbers do without `Intl`, whose first use costs a command 12 ms. */
export const formatCount = (count: number, maximumFractionDigits = 3): string =>
  Number.isSafeInteger(count)
    ? String(count).replace(/\B(?=(\d{3})+$)/g, ",")
    : count.toLocaleString("en-US", { maximumFractionDigits });

/** "1 row", "4,112 rows". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;

/** "a, b and c", cut after `most` items with "and 7 more". */
export function listed(items: readonly (string | number)[], joiner: "and" | "or" = "and", most = 8): string {
  const shown = items.slice(0, most).map(String);
  if (items.length > most) shown.push(`${formatCount(items.length - most)} more`);
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}`;
}

/** A length of time in its one most telling unit: "49 hours", "12 days". */
export function formatSpan(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return counted(Math.floor(milliseconds / 1000), "second");
  if (minutes < 120) return counted(minutes, "minute");
  if (minutes < 72 * 60) return counted(Math.floor(minutes / 60), "hour");
  return counted(Math.floor(minutes / (24 * 60)), "day");
}
