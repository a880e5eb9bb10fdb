import { z } from "zod";
import { endpoint } from "@/lib/api/endpoint";
import { downloadExport, EXPORT_MEDIA } from "@/lib/api/export-download";
import { getContract } from "@/lib/contract/version";
import { exportSchema } from "@/lib/delivery/export-schema";
import { runsWithRows } from "@/lib/run/run";

export const GET = endpoint({
  summary: "Export a dataset's open or rejected rows, for the sender",
  role: "viewer",
  params: z.object({ dataset: z.string() }),
  query: exportSchema.extend({ rows: z.enum(["open", "rejected"]) }),
  response: { media: EXPORT_MEDIA },
  handler({ workspace, params, query }) {
    const { dataset } = getContract(workspace, params.dataset).contract;
    return downloadExport(workspace, runsWithRows(workspace, dataset, query.rows), query, dataset);
  },
});

declare global {
  interface Api {
    "GET /datasets/{dataset}/export": typeof GET;
  }
}
