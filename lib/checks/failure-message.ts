import { cutShort, phrase } from "@/lib/sql/phrase";
import { literal, type Sql } from "@/lib/sql/quote";
import { MOST_SHOWN } from "./fragments";
import type { Cell } from "./kind";

/** Text that a message computes for each row. */
export interface ComputedParameter {
  sql: Sql;
  /** The column whose values it is derived from. Null if it reveals no value, as with a row count. */
  column: string | null;
}

/** Constant text, a cell that is formatted as `name=text`, or computed text. Constant text never holds a cell value. */
export type MessagePart = string | Cell | ComputedParameter;

/** One way in which a row can fail a check, worded so that the file's sender could act on it. */
export interface FailureMessage {
  code: string;
  /** A failure has the first of its check's messages whose `when` is true. The last message has none. */
  when?: Sql;
  parts: MessagePart[];
}

export const isCell = (part: MessagePart): part is Cell => typeof part !== "string" && "shown" in part;

/** Returns a template tag. A list of cells in the template is formatted with commas between them. */
export function defineMessage(
  code: string,
  when?: Sql,
): (texts: TemplateStringsArray, ...values: (MessagePart | Cell[])[]) => FailureMessage {
  return (texts, ...values) => {
    const parts = texts.flatMap((text, index): MessagePart[] => {
      const value = values[index] ?? [];
      return [text, ...[value].flat().flatMap((part, partIndex) => (partIndex > 0 ? [", ", part] : [part]))];
    });
    return { code, when, parts: parts.filter((part) => part !== "") };
  };
}

/** `name=text`, truncated. `measured` is as for `cutShort`. */
export const formatCell = (name: string, text: Sql, measured: Sql = text): Sql =>
  phrase`${literal(`${name}=`)}${cutShort(`coalesce(${text}, '(missing)')`, MOST_SHOWN, measured)}`;

/** An expression with the result of `buildResult` for the message that applies to a failing row. */
export function selectByMessage(
  messages: FailureMessage[],
  buildResult: (message: FailureMessage, index: number) => Sql,
): Sql {
  const [first] = messages;
  if (first && messages.length === 1) return buildResult(first, 0);
  const branches = messages.map(
    (message, index) => `${message.when ? `WHEN ${message.when} THEN` : "ELSE"} ${buildResult(message, index)}`,
  );
  return `CASE ${branches.join(" ")} END`;
}

/** The text of a failing row's message, over a relation that has the row's cells and the check's lookup. */
export function formatMessages(messages: FailureMessage[]): Sql {
  const formatPart = (part: MessagePart): Sql =>
    typeof part === "string" ? literal(part) : isCell(part) ? part.shown : part.sql;
  return selectByMessage(messages, ({ parts }) => `concat(${parts.map(formatPart).join(", ")})`);
}
