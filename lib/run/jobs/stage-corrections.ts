import { type StagedFile, type StageRequest, stageFile } from "@/lib/triage/corrections/stage-file";
import type { JobContext } from "../queue-job";

export default function stageCorrections(
  request: StageRequest,
  { workspace, memoryLimit, progress }: JobContext,
): Promise<StagedFile> {
  progress("Reading the corrections");
  return stageFile(workspace, request, memoryLimit);
}

declare global {
  interface Jobs {
    "stage-corrections": typeof stageCorrections;
  }
}
