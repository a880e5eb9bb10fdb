import type { Command } from "commander";
import { z } from "zod";
import { decisionLog } from "@/lib/triage/log";
import { action } from "../command";
import { table } from "../output";
import { runAskedFor, withRunOrDataset } from "../run-argument";

export default function define(command: Command): void {
  withRunOrDataset(command).description("list a run's decisions, oldest first");
  action(command, z.object({}), (context) => {
    const log = decisionLog(context.workspace, runAskedFor(context));
    context.print(log, () => {
      const rows = log.flatMap((one) => [
        [
          one.decision,
          one.at,
          `${one.action}${one.undone_by ? " (undone)" : ""}`,
          one.count,
          `${one.actor} (${one.via})`,
          one.step,
          one.reason,
        ],
        ...one.origins.map(({ decision, at, action, count, actor, reason }) => [
          decision,
          at,
          `${action} (carried)`,
          count,
          actor,
          "",
          reason,
        ]),
      ]);
      return rows.length > 0
        ? table(["Decision", "Time", "Action", "Rows", "Actor", "Step", "Reason"], rows)
        : "No decisions yet.";
    });
  });
}
