import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { z } from "zod";
import { draftContract } from "@/lib/contract/draft/draft-contract";
import { DEFAULT_MEMORY_LIMIT } from "@/lib/engine/duckdb";
import { invalid, isLazaretError } from "@/lib/errors";
import { type ReadingChoice, twoReadingsSchema } from "@/lib/intake/two-readings";
import { receiveOriginal } from "@/lib/run/original";
import { action, fileNamed, repeated } from "../command";

const optionsSchema = z.object({
  dataset: z.string().optional(),
  delimiter: z.string().optional(),
  encoding: z.string().optional(),
  headerRow: z
    .string()
    .regex(/^([1-9]\d*|none)$/, "a row is a whole number from 1, or none.")
    .transform((row) => Number(row) || row)
    .optional(),
  sheet: z.string().optional(),
  decimal: z.enum([".", ","], "the decimal mark is . or ,").optional(),
  format: z.array(z.string().regex(/^.+=.+$/, "write it as COLUMN=FORMAT, such as day=%d/%m/%Y.")).default([]),
});

export default function define(command: Command): void {
  command
    .description("print a contract drafted from a file")
    .argument("<file>", "CSV, TSV, .xlsx, .xls, .ods, Parquet or JSON; - for standard input")
    .option("--dataset <name>", "the dataset's name (default: from the file's)")
    .option("--delimiter <character>", "what separates the cells")
    .option("--encoding <name>", "such as windows-1252")
    .option("--header-row <number>", "the line or row that holds the header, or none")
    .option("--sheet <name>", "the sheet of a workbook")
    .option("--decimal <mark>", "the decimal mark, . or ,")
    .option("--format <column=format>", "how a column's dates are written; repeat for more", repeated);

  action(command, optionsSchema, async ({ args: [path = ""], options, print }) => {
    const { dataset, format, headerRow, ...read } = options;
    const pins: ReadingChoice["pin"][] = [
      ...Object.entries({ ...read, header_row: headerRow }).flatMap(([key, value]) =>
        value === undefined ? [] : { path: ["read", key], value },
      ),
      ...format.map((each) => ({
        path: ["columns", each.slice(0, each.lastIndexOf("=")), "format"],
        value: each.slice(each.lastIndexOf("=") + 1),
      })),
    ];
    const scratch = await mkdtemp(join(tmpdir(), "lazaret-"));
    try {
      const original = await receiveOriginal(fileNamed(path), scratch);
      const drafting = { scratch, dataset, pins, memoryLimit: DEFAULT_MEMORY_LIMIT };
      const draft = await draftContract(original.readFrom, drafting).catch(withOptions).finally(original.settled);
      print(draft, () => draft.text.trimEnd());
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });
}

/** There is no contract yet to settle two readings in, so name the options that do. */
function withOptions(error: unknown): never {
  const two = twoReadingsSchema.safeParse(isLazaretError(error) && error.details).data;
  if (!two) throw error;
  const choices = two.readings.map(({ label, pin: { path, value } }) => {
    const option = path[0] === "read" ? `--${path[1]} '${value}'` : `--format '${path[1]}=${value}'`;
    return path[1] === "sheet" ? option : `${option} for ${label}`;
  });
  throw invalid(`${two.cause} Run it again with ${choices.join(", or ")}.`);
}
