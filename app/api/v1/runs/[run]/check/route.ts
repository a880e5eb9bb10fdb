import { z } from "zod";
import { checkQuerySchema } from "@/lib/api/check-upload";
import { endpoint } from "@/lib/api/endpoint";
import { runJob } from "@/lib/run/queue";
import { reportSchema } from "@/lib/run/report-schema";

export const POST = endpoint({
  summary: "Check a run's stored file again, under the current contract",
  description: "The new run replaces this one, and also the run in `replaces`, which links the file as its resend.",
  role: "reviewer",
  params: z.object({ run: z.string() }),
  query: checkQuerySchema.pick({ replaces: true, dry_run: true }),
  response: reportSchema,
  handler: ({ workspace, actor, params, query, watch }) =>
    runJob(
      workspace,
      "check-stored",
      { run: params.run, replaces: query.replaces, dryRun: query.dry_run, actor },
      watch,
    ),
});

declare global {
  interface Api {
    "POST /runs/{run}/check": typeof POST;
  }
}
