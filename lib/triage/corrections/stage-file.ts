import { join } from "node:path";
import { foldedName } from "@/lib/column-names";
import type { NamedFile } from "@/lib/contract/prepare";
import { copyToParquet } from "@/lib/engine/copy";
import { invalid } from "@/lib/errors";
import type { HeaderRules } from "@/lib/intake/header";
import { loadRows } from "@/lib/intake/load-rows";
import { isInFile } from "@/lib/intake/reading";
import { receiveOriginal } from "@/lib/run/original";
import type { Run } from "@/lib/run/run";
import { distinctNames, type Sql } from "@/lib/sql/quote";
import { keptTextAt, MALFORMED, ROW, valueAt } from "@/lib/sql/rows";
import type { Workspace } from "@/lib/workspace/workspace";
import { withOwnDb } from "@/lib/workspace/workspace-db";

const METADATA_COLUMNS = ["_file", "_run", "_row", "_failures", "_details", "_raw", "_reason"] as const;

export interface StageRequest {
  file: NamedFile;
  /** The data columns of the export. */
  columnNames: string[];
  /** Inside the workspace. The caller removes it. */
  outputDirectory: string;
}

/** A corrections file as Parquet: `record` (from 1), `is_malformed`, and the text of each column as `f0`, `f1`, … */
export interface StagedFile {
  name: string;
  path: string;
  recordCount: number;
  /** The Parquet column of each data column in the file, by folded name. */
  dataFields: Map<string, Sql>;
  metadataFields: Partial<Record<(typeof METADATA_COLUMNS)[number], Sql>>;
  ignoredColumns: string[];
  /** Null unless the file is delimited text. */
  delimiter: string | null;
}

export function listExportColumns(runs: Run[]): string[] {
  const names = runs.flatMap(({ record }) => record.reading.columns.filter(isInFile).map(({ name }) => name));
  return [...new Map(names.map((name) => [foldedName(name), name])).values()];
}

/** Reads every cell as text. The contract's `read` options describe the sender's feed, not an export, and do not apply. */
export function stageFile(workspace: Workspace, request: StageRequest, memoryLimit?: string): Promise<StagedFile> {
  const { file, columnNames, outputDirectory } = request;
  // An export adds a suffix to a metadata column whose name a data column has.
  const metadataNames = distinctNames(METADATA_COLUMNS, columnNames);
  const rules: HeaderRules = {
    columns: [...metadataNames, ...columnNames].map((name) => ({ name, type: "string" })),
    timezone: "UTC",
    isHeaderTransient: true,
    read: {},
  };
  return withOwnDb(
    workspace,
    async (db, scratch) => {
      const { readFrom } = await receiveOriginal(file, scratch);
      const { reading, total } = await loadRows(db, readFrom, rules, { into: "file_rows", scratch });
      const repeated = reading.columns.find(({ source }) => source === "ambiguous");
      if (repeated) throw invalid(`${file.name} has more than one column named "${repeated.name}". Keep one.`);
      if (total === 0) throw invalid(`${file.name} has a header but no rows.`);

      const staged: StagedFile = {
        name: file.name,
        path: join(outputDirectory, "corrections.parquet"),
        recordCount: total,
        dataFields: new Map(),
        metadataFields: {},
        ignoredColumns: [],
        delimiter: reading.settled?.delimiter?.trim() ?? null,
      };
      const guardedNames = new Map(columnNames.map((name) => [foldedName(`'${name}`), foldedName(name)]));
      const fields = [`${ROW} AS record`, `${MALFORMED} IS NOT NULL AS is_malformed`];
      for (const [index, column] of reading.columns.entries()) {
        if (!isInFile(column)) continue;
        const field = `f${index}`;
        const metadataName = METADATA_COLUMNS[index];
        const name = column.source === "declared" ? foldedName(column.name) : guardedNames.get(foldedName(column.name));
        if (metadataName) staged.metadataFields[metadataName] = field;
        else if (name !== undefined) staged.dataFields.set(name, field);
        else staged.ignoredColumns.push(column.name);
        fields.push(`coalesce(${valueAt(index)}, ${keptTextAt(index)}) AS ${field}`);
      }
      if (staged.dataFields.size === 0)
        throw invalid(`${file.name} has none of the exported columns. Import an export of open rows, with its header.`);
      await copyToParquet(db, `SELECT ${fields.join(", ")} FROM file_rows`, staged.path, { columns: fields.length });
      return staged;
    },
    memoryLimit,
  );
}
