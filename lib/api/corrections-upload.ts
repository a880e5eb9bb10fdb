import { z } from "zod";
import { invalid } from "@/lib/errors";
import { runJob } from "@/lib/run/queue";
import type { CorrectionsScope } from "@/lib/triage/corrections/corrections-schema";
import type { CorrectionsSource } from "@/lib/triage/corrections/import-corrections";
import type { Call } from "./endpoint";
import { uploadIdSchema, withFile } from "./kept-uploads";
import { fileNameSchema } from "./upload";

export const correctionsQuerySchema = z.object({
  run: z.string().optional(),
  dataset: z.string().optional().describe("Instead of a run: any of this dataset's runs."),
  file: fileNameSchema,
  upload: uploadIdSchema,
});
type CorrectionsQuery = z.infer<typeof correctionsQuerySchema>;

function parseScope({ run, dataset }: CorrectionsQuery): CorrectionsScope {
  if (run !== undefined && dataset === undefined) return { run };
  if (dataset !== undefined && run === undefined) return { dataset };
  throw invalid("Expected exactly one of the query parameters `run` and `dataset`.");
}

/** Passes the uploaded file to `handleSource`, to be parsed in a child process with the limits of a job. */
export function withCorrectionsUpload<Result>(
  call: Call<unknown, CorrectionsQuery, AsyncIterable<Uint8Array>>,
  handleSource: (source: CorrectionsSource) => Promise<Result>,
): Promise<Result> {
  const scope = parseScope(call.query);
  return withFile(call, (path) =>
    handleSource({
      scope,
      file: { path, name: call.query.file },
      stage: (request) => runJob(call.workspace, "stage-corrections", request, call.watch),
    }),
  );
}
