import { z } from "zod";
import { sentContractSchema } from "@/lib/contract/sent";
import { invalid } from "@/lib/errors";
import { DRY_RUN_ID } from "@/lib/run/dry-run";
import { runJob } from "@/lib/run/queue";
import type { Report } from "@/lib/run/report-schema";
import { runTimeSchema } from "@/lib/run/run-time";
import type { Call } from "./endpoint";
import { MAX_JSON_BYTES, parseInput, parseJson } from "./input";
import { dropUpload, withFile } from "./kept-uploads";
import { preceded } from "./preceded";
import { fileNameSchema } from "./upload";

export const checkQuerySchema = z.object({
  file: fileNameSchema,
  at: runTimeSchema.optional().describe("The run's time. Default: now."),
  replaces: z.string().optional().describe("The run that this file corrects."),
  dry_run: z.boolean().default(false).describe("Record nothing."),
  only_new: z
    .boolean()
    .default(false)
    .describe("Make it a dry run, whose `run` is `dry-run`, if the file repeats, changes or retracts earlier rows."),
});

type CheckCall = Call<unknown, z.output<typeof checkQuerySchema>, AsyncIterable<Uint8Array>>;

export async function checkUpload(
  call: CheckCall & { query: { upload?: string } },
  contract: Parameters<Jobs["check"]>[0]["contract"],
): Promise<Report> {
  const { workspace, actor, query, watch } = call;
  const { file: name, at, replaces, dry_run: dryRun, only_new: onlyNew } = query;
  const report = await withFile(call, (path) =>
    runJob(workspace, "check", { file: { path, name }, contract, actor, at, replaces, dryRun, onlyNew }, watch),
  );
  // The run has its own copy now, and that is the one that a purge erases.
  if (query.upload !== undefined && !dryRun && report.run !== DRY_RUN_ID) dropUpload(call, query.upload);
  return report;
}

/** For a body whose first line is the contract as JSON. */
export async function checkUploadWithContract(call: CheckCall): Promise<Report> {
  const chunks = call.body[Symbol.asyncIterator]();
  const line: Uint8Array[] = [];
  for (let size = 0; size <= MAX_JSON_BYTES; ) {
    const { done, value: chunk } = await chunks.next();
    if (done) break;
    const end = chunk.indexOf(0x0a);
    line.push(end < 0 ? chunk : chunk.subarray(0, end));
    size += chunk.length;
    if (end < 0) continue;
    const contract = parseInput(sentContractSchema, parseJson(Buffer.concat(line).toString()), "first line");
    return checkUpload(
      { ...call, body: preceded(chunk.subarray(end + 1), { [Symbol.asyncIterator]: () => chunks }) },
      contract,
    );
  }
  throw invalid("The body must start with one line of JSON that holds the contract.");
}
