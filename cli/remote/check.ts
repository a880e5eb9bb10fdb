import { createReadStream } from "node:fs";
import { join } from "node:path";
import { preceded } from "@/lib/api/preceded";
import { RUN_FILES } from "@/lib/api/run-files";
import { parseContract } from "@/lib/contract/parse";
import type { ContractSource, NamedFile } from "@/lib/contract/prepare";
import type { SentContract } from "@/lib/contract/sent";
import { storedReferenceSchema } from "@/lib/contract/version";
import { withDuckDb } from "@/lib/engine/duckdb";
import { invalid, messageOf } from "@/lib/errors";
import type { CheckRequest } from "@/lib/run/check-file";
import { requireUnchanged, statOfReadable } from "@/lib/run/original";
import { OutFiles } from "@/lib/run/out-files";
import { isBlocked, type Report, reportSchema } from "@/lib/run/report-schema";
import { CLEAN } from "@/lib/run/run";
import { withProgress } from "../progress";
import { withDownloadFolder } from "./download-folder";
import { Remote } from "./remote";

type RemoteCheck = Pick<CheckRequest, "file" | "contract" | "at" | "dryRun" | "replaces">;

export async function checkRemotely(
  server: string,
  { file, contract, at, dryRun, replaces }: RemoteCheck,
  out?: string,
): Promise<Report> {
  const remote = new Remote(server);
  if (dryRun && out !== undefined)
    throw invalid("A dry run leaves no files on the server, so --out has nothing to fetch.");
  const query = { file: file.name, at: at?.toISOString(), dry_run: dryRun, replaces };
  const bytes = await bytesOf(file);
  return withProgress(["sending", "checking", "fetching"], async (enter) => {
    const sent = { query, onSent: () => enter("checking") };
    const report =
      "dataset" in contract
        ? await remote.call("POST /datasets/{dataset}/runs", { ...sent, params: contract, bytes }, reportSchema)
        : await remote.call(
            "POST /runs",
            { ...sent, bytes: preceded(await contractLine(remote, contract), bytes) },
            reportSchema,
          );
    enter("fetching");
    if (out !== undefined) await fetchOutFiles(remote, report, out);
    return report;
  });
}

async function bytesOf(file: NamedFile): Promise<AsyncIterable<Uint8Array>> {
  const before = await statOfReadable(file);
  return (async function* read() {
    yield* createReadStream(file.path, { highWaterMark: 2 ** 20 });
    // Thrown before the request is ended, so the server takes it for a dropped upload.
    if (before.isFile()) await requireUnchanged(file, before);
  })();
}

/** Uploads the references, and gives the contract as the line that goes before the file. */
async function contractLine(remote: Remote, source: ContractSource): Promise<Uint8Array> {
  const { text, name } = source;
  const { contract, mistakeAt } = await withDuckDb((db) => parseContract(db, text, name));
  const references: SentContract["references"] = {};
  for (const [reference, { file: path, table }] of Object.entries(contract.references)) {
    if (table !== undefined) continue;
    const file = source.reference(reference, path, undefined);
    const bytes = await bytesOf(file).catch((error) =>
      Promise.reject(mistakeAt(["references", reference], messageOf(error))),
    );
    references[reference] = await remote.call(
      "POST /references",
      { query: { file: file.name }, bytes },
      storedReferenceSchema,
    );
  }
  const runbook = await source.runbook(contract.runbook, undefined).catch((error) => {
    throw mistakeAt(["runbook"], `The runbook cannot be read: ${messageOf(error)}`);
  });
  const sent: SentContract = { text, name, references, runbook: runbook ?? undefined };
  return Buffer.from(`${JSON.stringify(sent)}\n`);
}

async function fetchOutFiles(remote: Remote, report: Report, out: string): Promise<void> {
  await withDownloadFolder(async (folder) => {
    for (const file of RUN_FILES.filter((name) => !report.purged && (name !== CLEAN || !isBlocked(report)))) {
      await remote.download("GET /runs/{run}/files/{file}", { params: { run: report.run, file } }, join(folder, file));
    }
    await using outFiles = new OutFiles(out);
    await outFiles.publish(report, folder);
  });
}
