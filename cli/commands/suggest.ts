import type { Command } from "commander";
import { z } from "zod";
import { readSuggestions } from "@/lib/triage/suggestions/list";
import type { Suggestion } from "@/lib/triage/suggestions/suggestion-schema";
import { ledgerHead } from "@/lib/workspace/ledger";
import { action } from "../command";
import { table, write } from "../output";
import { runAskedFor, withRunOrDataset } from "../run-argument";

/** The library's layout slows down with the length of a table. */
const TABLE_ROWS = 1000;

async function writeTables(page: Suggestion[]): Promise<void> {
  for (let at = 0; at < page.length; at += TABLE_ROWS) {
    const rows = page
      .slice(at, at + TABLE_ROWS)
      .map(({ row, column, value, confidence, evidence }) => [
        row,
        column,
        value ?? "(no value)",
        confidence,
        evidence,
      ]);
    await write(`${table(["Row", "Column", "Value", "Confidence", "Evidence"], rows)}\n`);
  }
}

export default function define(command: Command): void {
  withRunOrDataset(command).description("list the best suggestion for each failing cell that has one");
  action(command, z.object({}), async (context) => {
    const { workspace, json } = context;
    const run = runAskedFor(context);
    const asOf = ledgerHead(workspace);
    let any = false;
    await readSuggestions(workspace, run, async (page) => {
      await (json ? write(`${any ? "," : "["}${JSON.stringify(page).slice(1, -1)}`) : writeTables(page));
      any = true;
    });
    if (json) await write(any ? "]\n" : "[]\n");
    else
      await write(
        any
          ? `\nApply them with: lazaret fix ${run} --suggestions --as-of ${asOf} --reason "…"\n`
          : "No suggestions.\n",
      );
  });
}
