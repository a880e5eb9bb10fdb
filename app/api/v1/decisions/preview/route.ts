import { endpoint } from "@/lib/api/endpoint";
import { fixPreviewSchema, fixSchema } from "@/lib/triage/decision-schema";
import { previewFix } from "@/lib/triage/fix";

export const POST = endpoint({
  summary: "Try a fix without recording it",
  role: "reviewer",
  body: fixSchema,
  response: fixPreviewSchema,
  handler: ({ workspace, body, actor }) => previewFix(workspace, body, actor),
});

declare global {
  interface Api {
    "POST /decisions/preview": typeof POST;
  }
}
