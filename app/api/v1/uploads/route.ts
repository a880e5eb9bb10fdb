import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { KEPT_MINUTES, keepUpload } from "@/lib/api/kept-uploads";
import { LIMITS } from "@/lib/intake/limits";

export const POST = endpoint({
  summary: "Send a file once, for several requests",
  description: `A draft or a check can name it as \`upload\`. It is kept for you alone, until it becomes a run or has not been used for ${KEPT_MINUTES} minutes.`,
  role: "reviewer",
  body: { maxBytes: LIMITS.fileBytes },
  response: z.object({ upload: z.string() }),
  handler: async (call) => ({ upload: await keepUpload(call) }),
});

declare global {
  interface Api {
    "POST /uploads": typeof POST;
  }
}
