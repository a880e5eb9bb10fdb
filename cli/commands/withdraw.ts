import type { Command } from "commander";
import { withdrawRun } from "@/lib/triage/withdraw";
import { action } from "../command";
import { finishDecision, groundsOptions, withGrounds } from "../decision-command";

export default function define(command: Command): void {
  withGrounds(command).description("take a whole run back, and retract its delivered rows").argument("<run>");
  action(command, groundsOptions, async ({ args: [run = ""], options, workspace, actor, print }) => {
    await finishDecision({ print, workspace }, await withdrawRun(workspace, run, options, { actor }));
  });
}
