import { z } from "zod";
import { checkQuerySchema, checkUpload } from "@/lib/api/check-upload";
import { endpoint } from "@/lib/api/endpoint";
import { uploadIdSchema } from "@/lib/api/kept-uploads";
import { getContract } from "@/lib/contract/version";
import { LIMITS } from "@/lib/intake/limits";
import { reportSchema } from "@/lib/run/report-schema";

export const POST = endpoint({
  summary: "Check a file against a dataset's contract",
  description: "The body is the file. A blocked run is no error: read the report's `status`.",
  role: "reviewer",
  params: z.object({ dataset: z.string() }),
  query: checkQuerySchema.extend({ upload: uploadIdSchema }),
  body: { maxBytes: LIMITS.fileBytes },
  response: reportSchema,
  // The dataset is looked up first, so that a wrong name costs no upload.
  handler: (call) => checkUpload(call, { dataset: getContract(call.workspace, call.params.dataset).dataset }),
});

declare global {
  interface Api {
    "POST /datasets/{dataset}/runs": typeof POST;
  }
}
