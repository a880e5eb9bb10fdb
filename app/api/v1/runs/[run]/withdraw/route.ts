import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { decisionResultSchema, groundsSchema } from "@/lib/triage/decision-schema";
import { withdrawRun } from "@/lib/triage/withdraw";

export const POST = endpoint({
  summary: "Take a whole run back, and retract its delivered rows",
  role: "reviewer",
  params: z.object({ run: z.string() }),
  body: groundsSchema,
  response: decisionResultSchema,
  handler: ({ workspace, params, body, actor, idempotencyKey }) =>
    withdrawRun(workspace, params.run, body, { actor, request: idempotencyKey }),
});

declare global {
  interface Api {
    "POST /runs/{run}/withdraw": typeof POST;
  }
}
