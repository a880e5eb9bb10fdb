import type Pino from "pino";
import { isLazaretError } from "@/lib/errors";
import { loadNative, oncePerProcess } from "@/lib/installation";
import { describeProblem, isApiError, type Problem } from "./problem";

/** JSON lines on standard error. Log ids and counts only: no cell value, query string, reason or token. */
export const log = (): Pino.Logger =>
  oncePerProcess("log", () => {
    const pino = loadNative<typeof Pino>("pino");
    return pino(
      {
        level: process.env.LAZARET_LOG_LEVEL || (process.stderr.isTTY ? "warn" : "info"),
        base: null,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (level) => ({ level }) },
      },
      // A log that is full or unread must not stop the server.
      pino.destination({ dest: 2, sync: false, maxLength: 2 ** 24 }).on("error", () => {}),
    );
  });

/** An engine's message may quote a cell, so it is logged only at the level `debug`. Returns the line's id. */
export function logError(error: unknown, during: string): string {
  // The error page can show only the digest that Next gave the error.
  const id: string = Object(error).digest ?? crypto.randomUUID().slice(0, 8);
  const { name, message = "", stack = "", code } = Object(error) as NodeJS.ErrnoException;
  const frames = stack.replace(message, "").match(/(?<=^ +at ).*/gm);
  const kind = /^\w[\w ]{0,24} Error(?=:)/.exec(message)?.[0] ?? name;
  log().error({ id, during, kind, code, frames }, log().isLevelEnabled("debug") ? message : "error");
  return id;
}

const DISK_FULL = /ENOSPC|EDQUOT|SQLITE_FULL|No space left on device|Disk quota exceeded|disk is full/;

/** What a caller is told of an error: a user's own in full, of any other only where to look. */
export function explainError(error: unknown, during: string): Problem {
  if (isLazaretError(error)) return describeProblem(error.fault, error.message, error.details);
  if (isApiError(error)) return error.problem;
  const id = logError(error, during);
  if (DISK_FULL.test(String(error))) {
    return describeProblem(
      "unavailable",
      "The server's disk is full, so nothing was recorded. Free space and try again.",
    );
  }
  return describeProblem("internal", `Something went wrong on the server. Its log has the details under ${id}.`);
}
