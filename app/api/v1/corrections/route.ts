import { z } from "zod";
import { correctionsQuerySchema, withCorrectionsUpload } from "@/lib/api/corrections-upload";
import { endpoint } from "@/lib/api/endpoint";
import { LIMITS } from "@/lib/intake/limits";
import { correctionsResultSchema } from "@/lib/triage/corrections/corrections-schema";
import { importCorrections } from "@/lib/triage/corrections/import-corrections";
import { groundsSchema } from "@/lib/triage/decision-schema";

export const POST = endpoint({
  summary: "Import a corrected export of open rows",
  description: "The changed cells become one fix decision. Rows that cannot be applied are skipped and listed.",
  role: "reviewer",
  query: correctionsQuerySchema.extend({
    ...groundsSchema.shape,
    expect: z.string().optional().describe("The `digest` of a preview. Refuse unless the import would do the same."),
  }),
  body: { maxBytes: LIMITS.fileBytes },
  response: correctionsResultSchema,
  handler(call) {
    const { reason, step, expect } = call.query;
    return withCorrectionsUpload(call, (source) =>
      importCorrections(call.workspace, { ...source, reason, step, expect }, call.actor),
    );
  },
});

declare global {
  interface Api {
    "POST /corrections": typeof POST;
  }
}
