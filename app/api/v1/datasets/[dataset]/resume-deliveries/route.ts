import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { lastLoadedSchema, restoreStateSchema } from "@/lib/delivery/delivery-schema";
import { resumeDeliveries } from "@/lib/delivery/resume-deliveries";

export const POST = endpoint({
  summary: "Resume deliveries after a restore",
  description: "If `last_loaded` is past the workspace's latest delivery, the next delivery is a reset.",
  role: "admin",
  params: z.object({ dataset: z.string() }),
  body: z.strictObject({ last_loaded: lastLoadedSchema }),
  response: restoreStateSchema,
  handler: ({ workspace, actor, params, body }) => resumeDeliveries(workspace, params.dataset, body.last_loaded, actor),
});

declare global {
  interface Api {
    "POST /datasets/{dataset}/resume-deliveries": typeof POST;
  }
}
