import { type SentContract, sourceOfSent } from "@/lib/contract/sent";
import { type CheckRequest, checkFile } from "../check-file";
import type { Stage } from "../make-run";
import type { JobContext } from "../queue-job";
import type { Report } from "../report-schema";

interface Input extends Omit<CheckRequest, "contract" | "memoryLimit" | "onStage" | "out"> {
  contract: { dataset: string } | SentContract;
}

const STAGES: Record<Stage, string> = {
  reading: "Reading the file",
  checking: "Checking rows",
  storing: "Storing the run",
};

export default function check(input: Input, { workspace, memoryLimit, progress }: JobContext): Promise<Report> {
  const contract = "dataset" in input.contract ? input.contract : sourceOfSent(workspace, input.contract);
  return checkFile(workspace, { ...input, contract, memoryLimit, onStage: (stage) => progress(STAGES[stage]) });
}

declare global {
  interface Jobs {
    check: typeof check;
  }
}
