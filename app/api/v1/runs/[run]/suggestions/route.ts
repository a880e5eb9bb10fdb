import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { pageSchema, paging } from "@/lib/api/paging";
import { asOfSchema } from "@/lib/triage/decision-schema";
import { listSuggestions, pageOfSuggestions } from "@/lib/triage/suggestions/list";
import { suggestionSchema } from "@/lib/triage/suggestions/suggestion-schema";
import { ledgerHead } from "@/lib/workspace/ledger";

export const GET = endpoint({
  summary: "List the suggestions for a run's open rows",
  role: "viewer",
  params: z.object({ run: z.string() }),
  query: z.object({
    row: z.int().positive().optional().describe("Only this row's."),
    cursor: z
      .string()
      .regex(/^\d{1,15}$/, "Expected the `next` of the page before.")
      .optional(),
    limit: paging.limit.describe("How many open rows a page covers. Some may have no suggestion."),
  }),
  response: pageSchema(suggestionSchema).extend({ as_of: asOfSchema }),
  handler: async ({ workspace, params: { run }, query: { row, cursor, limit } }) => ({
    as_of: ledgerHead(workspace),
    ...(row === undefined
      ? await pageOfSuggestions(workspace, run, { after: Number(cursor ?? 0), limit })
      : { items: await listSuggestions(workspace, run, { from: row, to: row }), next: null }),
  }),
});

declare global {
  interface Api {
    "GET /runs/{run}/suggestions": typeof GET;
  }
}
