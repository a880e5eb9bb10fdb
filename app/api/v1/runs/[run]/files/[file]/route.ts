import { z } from "zod";
import { MEDIA } from "@/lib/api/download";
import { endpoint } from "@/lib/api/endpoint";
import { downloadRunFile, RUN_FILES } from "@/lib/api/run-files";

export const GET = endpoint({
  summary: "Download one of the files that `check --out` writes",
  description: "As the check left them: decisions do not change them. A blocked run's clean rows are refused.",
  role: "viewer",
  params: z.object({ run: z.string(), file: z.enum(RUN_FILES) }),
  response: { media: [MEDIA[".parquet"]] },
  handler: ({ workspace, params }) => downloadRunFile(workspace, params.run, params.file),
});

declare global {
  interface Api {
    "GET /runs/{run}/files/{file}": typeof GET;
  }
}
