import { parse } from "node:path";
import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { downloadExport, EXPORT_MEDIA } from "@/lib/api/export-download";
import { exportSchema } from "@/lib/delivery/export-schema";
import { getRun } from "@/lib/run/run";

export const GET = endpoint({
  summary: "Export a run's rows",
  description: "The headers Lazaret-Rows and Lazaret-Guarded-Cells count what the file holds.",
  role: "viewer",
  params: z.object({ run: z.string() }),
  query: exportSchema,
  response: { media: EXPORT_MEDIA },
  handler: ({ workspace, params: { run }, query }) =>
    downloadExport(workspace, [run], query, parse(getRun(workspace, run).record.file).name),
});

declare global {
  interface Api {
    "GET /runs/{run}/export": typeof GET;
  }
}
