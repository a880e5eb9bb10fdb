const PREFIX = "not-judged:";

/** The pick of the rows that a check did not judge. */
export const unjudgedPick = (check: string): string => PREFIX + check;

export const unjudgedCheck = (pick: string | undefined): string | undefined =>
  pick?.startsWith(PREFIX) ? pick.slice(PREFIX.length) : undefined;
