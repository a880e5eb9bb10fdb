import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { dropUpload } from "@/lib/api/kept-uploads";

export const DELETE = endpoint({
  summary: "Erase a file that was sent to /uploads",
  role: "reviewer",
  params: z.object({ upload: z.string() }),
  response: z.void(),
  handler: (call) => dropUpload(call, call.params.upload),
});

declare global {
  interface Api {
    "DELETE /uploads/{upload}": typeof DELETE;
  }
}
