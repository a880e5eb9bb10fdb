import clsx from "clsx";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { CellValue } from "@/components/ui/cell-value";
import { Link } from "@/components/ui/link";
import { StateMark } from "@/components/ui/marks";
import type { ExplainedFailure, RowDetail } from "@/lib/triage/review/review-schema";
import { counted, listed } from "@/lib/words";
import { useReview } from "../state/use-review";

const MOST_SAME = 8;

/** A row's duplicates, in its own run and an earlier one, side by side, with the columns in which they differ first. */
export function Copies({
  detail,
  failure: { earlier, copies = { total: 1, rows: [detail] } },
}: {
  detail: RowDetail;
  failure: ExplainedFailure;
}): ReactElement {
  const { cursor } = useReview();
  const own = copies.rows.find(({ row }) => row === detail.row);
  const earlierCells =
    earlier?.differences &&
    detail.columns.map((name, index) => {
      const difference = earlier.differences?.find(({ column }) => column === name);
      return difference ? difference.value : own?.cells[index];
    });
  const compared = [...(earlierCells ? [{ row: "earlier", cells: earlierCells }] : []), ...copies.rows];
  const earlierNote = earlier && (
    <p className="wrap-anywhere text-muted text-xs">
      The earlier one is{" "}
      <Link href={links.review(earlier.run, { state: "all", row: earlier.row })} className="link">
        row {earlier.row} of {earlier.file}
      </Link>
      {earlierCells ? "." : ", whose values were purged."}
    </p>
  );
  if (compared.length === 1) return <>{earlierNote}</>;
  const lines = detail.columns.map((name, at) => ({
    name,
    at,
    differs: compared.some(({ cells }) => cells[at] !== own?.cells[at]),
  }));
  const differing = lines.filter(({ differs }) => differs);
  const shown = [...differing, ...lines.filter(({ differs }) => !differs).slice(0, MOST_SAME)];
  return (
    <>
      {earlierNote}
      <p className="wrap-anywhere text-muted text-xs">
        {copies.total > copies.rows.length
          ? `${copies.rows.length} of ${counted(copies.total, "copy", "copies")}. These`
          : "The copies"}{" "}
        {differing.length > 0
          ? `differ in ${listed(
              differing.map(({ name }) => name),
              "and",
              4,
            )}.`
          : "are the same in every column."}
      </p>
      <div className="relative max-h-72 overflow-auto rounded-md border">
        <table aria-label="Copies" className="w-full text-left text-xs *:*:*:align-top *:*:*:px-1.5 *:*:*:py-0.5">
          <thead className="border-b bg-sunken">
            <tr>
              <td />
              {earlierCells && (
                <th className="min-w-20 font-normal text-muted">
                  <span className="flex h-6 items-center">Earlier</span>
                </th>
              )}
              {copies.rows.map((copy) => (
                <th key={copy.row} className="min-w-20 font-normal">
                  <button
                    type="button"
                    onClick={() => cursor.find(copy)}
                    className={clsx(
                      "flex h-6 items-center gap-1 whitespace-nowrap hover:text-accent",
                      copy === own ? "font-semibold" : "text-muted",
                    )}
                  >
                    <StateMark state={copy.state} iconOnly /> Row {copy.row}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ name, at }) => (
              <tr key={name}>
                <th scope="row" title={name} className="max-w-22 truncate font-normal text-muted">
                  {name}
                </th>
                {compared.map(({ row, cells }) => {
                  const value = <CellValue value={cells[at] || null} wrap className="line-clamp-3 text-2xs/4.5" />;
                  return (
                    <td key={row}>
                      {cells[at] === own?.cells[at] ? (
                        value
                      ) : (
                        <mark
                          title="Differs from this row"
                          className="-mx-1 block rounded-sm border-open-fill border-l-2 bg-open-soft pr-1 pl-0.5 text-ink"
                        >
                          {value}
                        </mark>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
