import { Command, CommanderError } from "commander";
import { startInstanceEarly } from "@/lib/engine/instance";
import { whenUnstoppable } from "@/lib/run/time-limit";
import { version } from "@/package.json";
import { grouped } from "../command-groups";
import { abortWith, exitWith } from "../exit";

/** The files in `cli/commands`, filled in by the build. */
declare const COMMAND_NAMES: string[];

interface CommandFile {
  default(command: Command): void;
  /** What must happen even when the command's words could not be parsed. */
  afterMisuse?(command: Command): Promise<void>;
}

const READ_ROWS = /^(check|release|fix|reject|keep|undo|recheck|failures|causes|suggest|export|deliver|draft)$/;

export default async function main(words: string[]): Promise<void> {
  // The options that every command has may also stand before it.
  let first = 0;
  while (/^--(json$|(workspace|actor)(=|$))/.test(words[first] ?? ""))
    first += /^--(workspace|actor)$/.test(words[first] ?? "") ? 2 : 1;
  const [typed = "", ...rest] = words.slice(first);

  if (READ_ROWS.test(typed)) startInstanceEarly();
  if (typed !== "serve") whenUnstoppable(abortWith);

  const program = new Command("lazaret")
    .description("Check data files against a contract, quarantine the bad rows, and clear them.")
    .version(version)
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  // Only the command that was asked for is loaded, unless they must all be listed.
  let onMisuse = async (): Promise<void> => {};
  for (const [heading, names] of grouped(COMMAND_NAMES)) {
    for (const name of names.filter((each) => each === typed || !COMMAND_NAMES.includes(typed))) {
      const { default: define, afterMisuse }: CommandFile = await import(`../commands/${name}.ts`);
      const command = program.command(name).helpGroup(`${heading}:`);
      define(command);
      if (afterMisuse) onMisuse = () => afterMisuse(command);
    }
  }

  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    error.code === "EPIPE" ? process.exit() : exitWith(error),
  );
  await program.parseAsync(typed ? [typed, ...rest, ...words.slice(0, first)] : [], { from: "user" }).catch((error) => {
    exitWith(error);
    if (error instanceof CommanderError && error.exitCode !== 0) return onMisuse().catch(exitWith);
  });
}
