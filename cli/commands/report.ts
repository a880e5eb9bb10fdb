import type { Command } from "commander";
import { z } from "zod";
import { getReport } from "@/lib/run/report";
import { reportSchema } from "@/lib/run/report-schema";
import { action } from "../command";
import { Remote } from "../remote/remote";
import { withServerOption } from "../remote/server-option";
import { reportText } from "../report-text";
import { runAskedFor, withRunOrDataset } from "../run-argument";

export default function define(command: Command): void {
  withRunOrDataset(withServerOption(command)).description("show a run as it stands now");
  action(command, z.object({ server: z.string().optional() }), async (context) => {
    const [run = ""] = context.args;
    const { server } = context.options;
    const report =
      server === undefined
        ? getReport(context.workspace, runAskedFor(context))
        : await new Remote(server).call("GET /runs/{run}", { params: { run } }, reportSchema);
    context.print(report, () => reportText(report, { isLocal: server === undefined }));
  });
}
