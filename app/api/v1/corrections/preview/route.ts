import { correctionsQuerySchema, withCorrectionsUpload } from "@/lib/api/corrections-upload";
import { endpoint } from "@/lib/api/endpoint";
import { LIMITS } from "@/lib/intake/limits";
import { correctionsPreviewSchema } from "@/lib/triage/corrections/corrections-schema";
import { previewCorrections } from "@/lib/triage/corrections/import-corrections";

export const POST = endpoint({
  summary: "Try a corrected export of open rows without recording it",
  role: "reviewer",
  query: correctionsQuerySchema,
  body: { maxBytes: LIMITS.fileBytes },
  response: correctionsPreviewSchema,
  handler: (call) => withCorrectionsUpload(call, (source) => previewCorrections(call.workspace, source)),
});

declare global {
  interface Api {
    "POST /corrections/preview": typeof POST;
  }
}
