import type { Command } from "commander";
import { findContract } from "@/lib/contract/version";
import { notFound } from "@/lib/errors";
import { listReports } from "@/lib/run/report";
import type { Context } from "./command";

/** For commands that only read. One that decides or exports takes an id, so that a new run cannot slip under it. */
export const withRunOrDataset = (command: Command): Command =>
  command.argument("<run>", "a run's id, or a dataset's name for its newest run");

export function runAskedFor({ args: [name = ""], workspace }: Context<unknown>): string {
  if (!findContract(workspace, name)) return name;
  const [newest] = listReports(workspace, { dataset: name, limit: 1 });
  if (!newest) throw notFound(`${name} has no runs yet.`);
  return newest.run;
}
