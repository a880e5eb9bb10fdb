import type { RowCheck } from "@/lib/checks/compile";
import { isCell, selectByMessage } from "@/lib/checks/failure-message";
import { buildEnumLookup, failuresOf } from "@/lib/checks/verdicts";
import type { Sql } from "@/lib/sql/quote";
import { ROW } from "@/lib/sql/rows";
import { FLAGGED } from "./judge-rows";
import type { MessageTemplate } from "./message-template";

export interface EncodedFailures {
  /** Selects `row`, `key`, `check`, `value`, `message` (an index into `templates`) and `parameter_N`, by row and check. */
  query: Sql;
  columnCount: number;
  templates: MessageTemplate[];
}

const getParameterField = (index: number): string => `parameter_${index}`;

/** A check's templates, and the expression of each `parameter_N` that they use. */
function splitMessages({ check, messages, value }: RowCheck): { templates: MessageTemplate[]; parameters: Sql[] } {
  const parameters: Sql[] = [];
  const assignField = (sql: Sql): string => {
    if (sql === value) return "value";
    if (!parameters.includes(sql)) parameters.push(sql);
    return getParameterField(parameters.indexOf(sql));
  };
  const templates = messages.map(
    ({ code, parts }): MessageTemplate => ({
      check: check.id,
      code,
      parts: parts.map((part) => {
        if (typeof part === "string") return part;
        return isCell(part)
          ? { type: "cell", field: assignField(part.text), column: part.column.name }
          : { type: "computed", field: assignField(part.sql), column: part.column };
      }),
    }),
  );
  return { templates, parameters };
}

/** The failures of `checks` in `FLAGGED` as they are stored: each message's parameters apart from its template. */
export function encodeFailures(checks: RowCheck[], rowNumber: Sql, key: Sql): EncodedFailures {
  const sorted = checks.toSorted((a, b) => Buffer.compare(Buffer.from(a.check.id), Buffer.from(b.check.id)));
  const splits = new Map(sorted.map((rowCheck) => [rowCheck, splitMessages(rowCheck)]));
  const templates = [...splits.values()].flatMap((split) => split.templates);
  const parameterCount = Math.max(0, ...[...splits.values()].map(({ parameters }) => parameters.length));
  const fields = Array.from({ length: parameterCount }, (_, index) => getParameterField(index));

  const listColumns = (rowCheck: RowCheck): Sql[] => {
    const offset = templates.findIndex(({ check }) => check === rowCheck.check.id);
    return [
      `${key} AS key`,
      `${selectByMessage(rowCheck.messages, (_, index) => String(offset + index))} AS message`,
      ...fields.map(
        (field, index) => `CAST(${splits.get(rowCheck)?.parameters[index] ?? "NULL"} AS VARCHAR) AS ${field}`,
      ),
    ];
  };
  const failures =
    checks.length > 0
      ? failuresOf(FLAGGED, sorted, listColumns)
      : `(SELECT CAST(0 AS BIGINT) AS ${ROW}, '' AS value, '' AS key, 0 AS message WHERE false)`;
  // The check's id is looked up after the sort, which would otherwise carry it.
  const checkId = buildEnumLookup(
    templates.map(({ check }) => check),
    "message",
  );
  const columns = [`${rowNumber} AS "row"`, "key", `${checkId} AS "check"`, "value", "message", ...fields];
  return {
    query: `SELECT ${columns.join(", ")} FROM (FROM ${failures} ORDER BY ${ROW}, message)`,
    columnCount: columns.length,
    templates,
  };
}
