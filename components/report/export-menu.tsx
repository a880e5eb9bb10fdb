import { Download } from "lucide-react";
import type { ReactElement } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { apiUrl } from "@/lib/api/routes";
import { EXPORT_FORMATS, EXPORT_ROWS, type ExportFormat, MOST_WORKBOOK_ROWS } from "@/lib/delivery/export-schema";
import { acceptedCount } from "@/lib/run/counts";
import type { Report } from "@/lib/run/report-schema";
import { isBlocked } from "@/lib/run/report-schema";
import { counted } from "@/lib/words";
import { getInactiveState } from "./run-state";

const FORMATS: Record<ExportFormat, string> = { csv: "CSV", xlsx: "Excel", jsonl: "JSONL", parquet: "Parquet" };

function ExportLine({ report, rows }: { report: Report; rows: (typeof EXPORT_ROWS)[number] }): ReactElement {
  const { run, counts, status, unblocked, in_lake } = report;
  const inactiveState = getInactiveState(report);
  const count = rows === "accepted" ? acceptedCount(counts) : counts[rows];
  const goesDownstream = rows === "accepted" || rows === "clean";
  const obstacle = inactiveState
    ? `The run is ${inactiveState}`
    : isBlocked({ status, unblocked })
      ? "The run is blocked"
      : in_lake && "They stay on the cluster";
  const offered =
    count === 0 ? [] : EXPORT_FORMATS.filter((format) => format !== "xlsx" || count <= MOST_WORKBOOK_ROWS);
  return (
    <li className="flex items-center justify-between gap-4 py-1.5">
      <p>
        <span className="block font-medium capitalize">{rows}</span>
        <span className="block whitespace-nowrap text-faint text-xs tabular-nums">{counted(count, "row")}</span>
      </p>
      {goesDownstream && obstacle ? (
        <p className="text-faint text-xs">{obstacle}</p>
      ) : (
        <p className="flex gap-1">
          {offered.map((format) => (
            <a
              key={format}
              download
              href={apiUrl("GET /runs/{run}/export", { params: { run }, query: { rows, format } })}
              aria-label={`${rows} rows as ${FORMATS[format]}`}
              className={buttonClass({ size: "sm" })}
            >
              {FORMATS[format]}
            </a>
          ))}
        </p>
      )}
    </li>
  );
}

export function ExportMenu({ report }: { report: Report }): ReactElement {
  return (
    <Popover
      label="Export"
      align="end"
      trigger={
        <Button>
          <Download /> Export
        </Button>
      }
    >
      <ul className="-mt-1.5 divide-y">
        {EXPORT_ROWS.map((rows) => (
          <ExportLine key={rows} report={report} rows={rows} />
        ))}
      </ul>
      <p className="max-w-84 border-t pt-2 text-faint text-xs">
        Accepted rows are the clean, released and fixed ones, typed. Open and rejected rows are text as it arrived, with
        what was wrong.
      </p>
    </Popover>
  );
}
