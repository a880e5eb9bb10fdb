"use client";

import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Choice } from "@/components/ui/choice";
import { DialogActions } from "@/components/ui/dialog";
import type { Check, Step } from "./use-check";

interface HeaderStepProps {
  step: Extract<Step, { name: "header" }>;
  flow: Check;
  children: ReactNode;
}

/** Shows the first rows of a file whose header is uncertain, with the inferred row selected. */
export function HeaderStep({ step, flow, children }: HeaderStepProps): ReactElement {
  const [headerRow, setHeaderRow] = useState<number | "none">(step.line);
  const columnCount = Math.max(...step.rows.map(({ cells }) => cells.length));
  const columnIndexes = Array.from({ length: columnCount }, (_, index) => index);
  return (
    <div className="flex flex-col gap-4">
      <p>Choose the row that names the columns. The rows above it are skipped.</p>
      <div className="max-h-[50vh] overflow-auto rounded-lg border">
        <table aria-label="First rows" className="w-full whitespace-nowrap">
          <tbody className="divide-y">
            {step.rows.map(({ line, cells }) => (
              <tr key={line} className="has-checked:bg-accent-soft/40 has-checked:font-medium">
                <th scope="row" className="w-0 text-left font-medium">
                  <label className="flex cursor-pointer items-center gap-2.5 px-3 py-2.5">
                    <input
                      type="radio"
                      name="header-row"
                      className="size-3.5 shrink-0 accent-accent"
                      checked={headerRow === line}
                      onChange={() => setHeaderRow(line)}
                    />
                    Row {line}
                  </label>
                </th>
                {columnIndexes.map((index) => (
                  <td key={index} className="px-3 font-mono text-xs">
                    {cells[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Choice
        name="header-row"
        checked={headerRow === "none"}
        onChange={() => setHeaderRow("none")}
        label="The file has no header"
        hint="Every row is data, and the columns are numbered."
      />
      {children}
      <DialogActions>
        <Button onClick={() => flow.show({ name: "choose" })}>Back</Button>
        <Button variant="primary" onClick={() => step.chooseHeader(headerRow)}>
          Draft the contract
        </Button>
      </DialogActions>
    </div>
  );
}
