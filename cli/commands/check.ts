import type { Command } from "commander";
import { z } from "zod";
import { contractFromDisk } from "@/lib/contract/sources";
import { invalid } from "@/lib/errors";
import { getUrlScheme } from "@/lib/local-path";
import { checkFile } from "@/lib/run/check-file";
import { clearOutFiles } from "@/lib/run/out-files";
import type { Report } from "@/lib/run/report-schema";
import { isBlocked } from "@/lib/run/report-schema";
import { runTimeSchema } from "@/lib/run/run-time";
import type { TableRequest } from "@/lib/source/table-request";
import { action, type Context, fileNamed } from "../command";
import { REFUSED } from "../exit";
import { untilInterrupted } from "../interrupt";
import { withProgress } from "../progress";
import { withServerOption } from "../remote/server-option";
import { reportText } from "../report-text";
import { sendAlerts } from "../send-alerts";

const optionsSchema = z.object({
  contract: z.string().optional(),
  dataset: z.string().optional(),
  at: runTimeSchema.optional(),
  out: z.string().optional(),
  strict: z.boolean().default(false),
  dryRun: z.boolean().default(false),
  replaces: z.string().optional(),
  server: z.string().optional(),
  source: z.string().optional(),
  table: z.string().optional(),
  where: z.string().optional(),
});

export default function define(command: Command): void {
  withServerOption(command)
    .description("check a file or a table against a contract and record the run")
    .argument("[file]", "CSV, TSV, .xlsx, .xls, .ods, Parquet or JSON; - for standard input")
    .option(
      "--source <url>",
      "postgres://USER@HOST:PORT/DATABASE, trino://USER@HOST:PORT/CATALOG or a connection's name",
    )
    .option("--table <name>", "with --source: SCHEMA.TABLE")
    .option("--where <sql>", "with --source: only the rows that meet this condition")
    .option("--contract <file>", "the contract; stored as a new version when it differs")
    .option("--dataset <name>", "use this dataset's stored contract")
    .option("--at <time>", "the run's time (default: now)")
    .option("--out <dir>", "also write clean.parquet, quarantined.parquet and failures.parquet")
    .option("--strict", "exit 1 if any check failed, warnings included")
    .option("--dry-run", "record nothing")
    .option("--replaces <run>", "the run that this file corrects")
    .hook("preAction", () => clearOut(command));
  action(command, optionsSchema, async (context) => {
    const report = await check(context);
    context.print(report, () => reportText(report, { isLocal: !context.options.dryRun && !context.options.server }));
    if (isBlocked(report) || (context.options.strict && report.checks.some(({ status }) => status === "failed")))
      process.exitCode = REFUSED;
  });
}

/** Before the options are judged, so that a mistake in one leaves no earlier run's rows either. */
async function clearOut(command: Command): Promise<void> {
  const { out } = optionsSchema.pick({ out: true }).parse(command.opts());
  // Among words that could not be parsed, the file is not always the first.
  const input = command.args.find((word) => word.endsWith(".parquet")) ?? command.args[0];
  if (out !== undefined && getUrlScheme(out) === undefined) await clearOutFiles(out, input ?? "");
}

export const afterMisuse = clearOut;

async function check(context: Context<z.infer<typeof optionsSchema>>): Promise<Report> {
  const [path = ""] = context.args;
  const { contract: contractPath, dataset, out, at, dryRun, replaces, server, source, table, where } = context.options;
  const ofTable = tableOf(path, { source, table, where });
  if (ofTable && server !== undefined)
    throw invalid(
      "A server checks only the tables that an admin has saved under Settings, Sources. Leave out --server.",
    );
  if ((contractPath === undefined) === (dataset === undefined)) throw invalid("Give either --contract or --dataset.");
  const contract = contractPath === undefined ? { dataset: dataset ?? "" } : await contractFromDisk(contractPath);
  const request = { file: fileNamed(path), contract, at, dryRun, replaces };
  if (server !== undefined) return (await import("../remote/check")).checkRemotely(server, request, out);
  return withProgress(["reading", "checking", "storing"], async (onStage) => {
    const checking = { ...request, actor: context.actor, onStage, out };
    if (!ofTable) return checkFile(context.workspace, checking);
    const { checkTable } = await import("@/lib/source/check-table");
    return untilInterrupted((signal) => checkTable(context.workspace, { ...checking, ...ofTable, signal }));
  }).finally(() => (dryRun ? undefined : sendAlerts(context.workspace)));
}

type Table = Pick<TableRequest, "source" | "table" | "where">;

function tableOf(path: string, { source, table, where }: Partial<Table>): Table | null {
  if (path !== "" && (source ?? table ?? where) === undefined) return null;
  if (path === "" && source !== undefined && table !== undefined) return { source, table, where };
  throw invalid("Give either a file, or --source and --table.");
}
