import { userInfo } from "node:os";
import { basename } from "node:path";
import type { Command } from "commander";
import { z } from "zod";
import { type Actor, actorSchema } from "@/lib/actor";
import type { NamedFile } from "@/lib/contract/prepare";
import { datasetNames } from "@/lib/contract/version";
import { invalid, isLazaretError, notFound } from "@/lib/errors";
import { requireLocalPath } from "@/lib/local-path";
import { Workspace } from "@/lib/workspace/workspace";
import { endProgress, startProgress } from "./progress";

export interface Context<Options> {
  args: string[];
  options: Options;
  json: boolean;
  /** The folder, whether or not it exists yet. */
  workspaceDir: string;
  /** Opened, and made if need be, on first use. */
  readonly workspace: Workspace;
  readonly actor: Actor;
  /** Prints `result` under `--json`, else the readable form. */
  print(result: unknown, readable: () => string): void;
}

const commonSchema = z.object({
  workspace: z.string().default(() => process.env.LAZARET_WORKSPACE || ".lazaret"),
  json: z.boolean().default(false),
  actor: actorSchema.shape.name.optional(),
});

/** Gives a command the options that all have, and runs `act` with its own options parsed by `schema`. */
export function action<Options>(
  command: Command,
  schema: z.ZodType<Options>,
  act: (context: Context<Options>) => Promise<void> | void,
): void {
  command
    .option("--workspace <dir>", "the workspace (default: $LAZARET_WORKSPACE, else ./.lazaret)")
    .option("--actor <name>", "who to log (default: the system user)")
    .option("--json", "print the result alone, as JSON")
    .action(async () => {
      const [common, options] = [optionsOf(command, commonSchema), optionsOf(command, schema)];
      requireLocalPaths(command);
      requireLocalPath("LAZARET_WORKSPACE", common.workspace);
      let workspace: Workspace | undefined;
      const context: Context<Options> = {
        args: command.args,
        options,
        json: common.json,
        workspaceDir: common.workspace,
        get workspace() {
          workspace ??= Workspace.open(common.workspace);
          return workspace;
        },
        get actor() {
          return actorSchema.parse({ name: common.actor ?? systemUser(), via: "cli" });
        },
        print(result, readable) {
          endProgress();
          process.stdout.write(`${common.json ? JSON.stringify(result) : readable()}\n`);
        },
      };
      startProgress();
      try {
        await act(context);
      } catch (error) {
        throw workspace ? withPlace(error, workspace) : error;
      } finally {
        endProgress();
      }
    });
}

/** Refuses a URL in every option and argument that is declared as `<file>` or `<dir>`. */
function requireLocalPaths(command: Command): void {
  for (const option of command.options.filter(({ flags }) => /<(file|dir)>$/.test(flags)))
    requireLocalPath(`--${option.name()}`, command.getOptionValue(option.attributeName()) ?? "");
  for (const [index, argument] of command.registeredArguments.entries())
    if (argument.name() === "file") requireLocalPath("FILE", command.args[index] ?? "");
}

export const fileNamed = (word: string): NamedFile =>
  word === "-" ? { path: "/dev/stdin", name: "stdin" } : { path: word, name: basename(word) };

/** For an option that is repeated for more than one. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function optionsOf<Options>(command: Command, schema: z.ZodType<Options>): Options {
  const parsed = schema.safeParse(command.opts());
  if (!parsed.success) throw invalid(parsed.error.issues.map(optionMistake).join("\n"));
  return parsed.data;
}

/** A workspace is made on first use, so a command that runs in the wrong folder finds an empty one. */
function withPlace(error: unknown, workspace: Workspace): unknown {
  if (!isLazaretError(error) || error.fault !== "not_found" || datasetNames(workspace).length > 0) return error;
  return notFound(
    `${error.message} The workspace ${workspace.dir} has no datasets. Name another with --workspace or LAZARET_WORKSPACE.`,
  );
}

function optionMistake({ path: [option], message }: z.core.$ZodIssue): string {
  return option === undefined ? message : `--${String(option).replace(/[A-Z]/g, "-$&").toLowerCase()}: ${message}`;
}

function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return `uid ${process.getuid?.()}`;
  }
}
