import { invalid } from "@/lib/errors";

const CLOCK =
  /\b(?:current_(?:date|time|timestamp)|localtime(?:stamp)?)\b|\b(?:now|(?:clock|statement|transaction)_timestamp)(?=\s*\()/i;
/** Postgres reads these as dates. Only where that is spelled out can they be told from text. */
const CLOCK_WORD =
  /\b(?:date|timestamp(?:tz)?)\s*'(?:now|today|yesterday|tomorrow)'|'(?:now|today|yesterday|tomorrow)'\s*::\s*(?:date|time)/i;

/** A condition without its texts, quoted names and comments. */
export const codeOf = (where: string): string => where.replace(/'[^']*'|"[^"]*"|--[^\r\n]*|\/\*.*?\*\//gs, " ");

/** A check replaces the previous one under the same words, so those must not mean other rows tomorrow. */
export function refuseMovingWhere(where: string | undefined): void {
  const clock = where && (CLOCK.exec(codeOf(where)) ?? CLOCK_WORD.exec(where))?.[0];
  if (!clock) return;
  throw invalid(
    `The where reads the clock (${clock}), so tomorrow's check would replace today's and retract its rows downstream. Write the day out, or check the whole table, of which only what has changed is delivered.`,
  );
}
