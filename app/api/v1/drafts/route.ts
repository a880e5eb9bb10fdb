import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { uploadIdSchema, withFile } from "@/lib/api/kept-uploads";
import { fileNameSchema } from "@/lib/api/upload";
import { uncertainHeaderSchema } from "@/lib/contract/draft/uncertain-header";
import { LIMITS } from "@/lib/intake/limits";
import { twoReadingsSchema } from "@/lib/intake/two-readings";
import { runJob } from "@/lib/run/queue";

const pinSchema = twoReadingsSchema.shape.readings.element.shape.pin;

export const POST = endpoint({
  summary: "Draft a contract from a file",
  description:
    "Nothing is saved. Where the file has two readings, ask again with the `pin` of the right one. With `uncertain_header` in the response, a pin on `read.header_row` chooses the header.",
  role: "admin",
  query: z.object({ file: fileNameSchema, pin: z.array(pinSchema).default([]), upload: uploadIdSchema }),
  body: { maxBytes: LIMITS.fileBytes },
  response: z.object({
    dataset: z.string(),
    text: z.string(),
    total: z.int(),
    quarantined: z.int(),
    uncertain_header: uncertainHeaderSchema.optional(),
  }),
  handler: (call) =>
    withFile(call, (path) =>
      runJob(call.workspace, "draft", { file: { path, name: call.query.file }, pins: call.query.pin }, call.watch),
    ),
});

declare global {
  interface Api {
    "POST /drafts": typeof POST;
  }
}
