import { CommanderError } from "commander";
import { z } from "zod";
import { isLazaretError, isOutOfMemory, messageOf } from "@/lib/errors";
import { warn } from "./warn";

export const REFUSED = 1;
const COULD_NOT_RUN = 2;

function explain(error: unknown): string {
  if (error instanceof z.ZodError) return z.prettifyError(error);
  if (isOutOfMemory(error))
    return "This needs more memory than it may use. Raise LAZARET_MEMORY_LIMIT or, for a decision, LAZARET_REVIEW_MEMORY_LIMIT.";
  return messageOf(error).replace(/^error: /, "");
}

/** Ends with a sentence on standard error, never a stack trace. */
export function exitWith(error: unknown): void {
  if (
    error instanceof CommanderError &&
    ["commander.help", "commander.helpDisplayed", "commander.version"].includes(error.code)
  ) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  warn(...explain(error).split("\n"));
  process.exitCode = isLazaretError(error) && error.fault === "refused" ? REFUSED : COULD_NOT_RUN;
}

/** For when DuckDB will not return. An ordinary exit would wait for its thread; only a ledger commit counts. */
export function abortWith(error: unknown): void {
  exitWith(error);
  process.kill(process.pid, "SIGKILL");
}
