import { formatCell } from "@/lib/checks/failure-message";
import { buildEnumLookup } from "@/lib/checks/verdicts";
import { ident, literal, type Sql } from "@/lib/sql/quote";
import type { MessageTemplate } from "./message-template";
import type { CheckResult } from "./report-schema";
import type { RunRecord } from "./run";

function formatPart(part: MessageTemplate["parts"][number]): Sql {
  if (typeof part === "string") return literal(part);
  return part.type === "cell" ? formatCell(part.column ?? "", ident(part.field)) : ident(part.field);
}

/** The relation `stored`, a run's failures file, with the columns of `failureSchema`. */
export function decodeFailures(stored: Sql, { messageTemplates: templates, checks }: RunRecord): Sql {
  // Format 1 stored the formatted columns.
  if (templates === undefined) return stored;
  const results = new Map(checks.map((result) => [result.id, result]));
  const buildLookup = (getText: (result: CheckResult) => string | null): Sql =>
    buildEnumLookup(
      templates.map(({ check }) => results.get(check)).map((result) => (result ? getText(result) : null)),
      "message",
    );
  const branches = templates.map(
    ({ parts }, index) => `WHEN ${index} THEN concat(${parts.map(formatPart).join(", ")})`,
  );
  return `(SELECT "row", key, "check", ${buildLookup(({ dimension }) => dimension)} AS dimension,
    ${buildLookup(({ severity }) => severity)} AS severity,
    ${buildLookup(({ columns }) => (columns.length === 1 ? columns.join() : null))} AS "column", value,
    ${branches.length > 0 ? `CASE message ${branches.join(" ")} END` : "''"} AS detail FROM ${stored})`;
}
