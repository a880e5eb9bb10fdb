import { withExport } from "@/lib/delivery/export-rows";
import { EXPORT_FORMATS, type ExportRequest } from "@/lib/delivery/export-schema";
import type { Workspace } from "@/lib/workspace/workspace";
import { downloadFile, MEDIA } from "./download";

export const EXPORT_MEDIA: string[] = EXPORT_FORMATS.map((format) => MEDIA[`.${format}`]);

export const downloadExport = (
  workspace: Workspace,
  runs: string[],
  request: ExportRequest,
  stem: string,
): Promise<Response> =>
  withExport(workspace, runs, request, async (path, { count, guarded }) => {
    const response = await downloadFile(`${stem}-${request.rows}.${request.format}`, path);
    response.headers.set("lazaret-rows", String(count));
    response.headers.set("lazaret-guarded-cells", String(guarded));
    return response;
  });
