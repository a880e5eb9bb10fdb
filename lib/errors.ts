export type Fault = "invalid" | "not_found" | "refused" | "too_large";

/** An error that a user caused or can mend. Its message is shown as it is, so it names the cause. */
export class LazaretError extends Error {
  override readonly name = "LazaretError";

  constructor(
    readonly fault: Fault,
    message: string,
    /** What an interface can use beyond the sentence, such as the two readings of a file. Plain JSON. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** By name, because the server and Next's bundle each hold a copy of the class. */
export const isLazaretError = (error: unknown): error is LazaretError =>
  error instanceof Error && error.name === "LazaretError";

export const invalid = (message: string, details?: Record<string, unknown>): LazaretError =>
  new LazaretError("invalid", message, details);
export const notFound = (message: string): LazaretError => new LazaretError("not_found", message);
export const refused = (message: string, details?: Record<string, unknown>): LazaretError =>
  new LazaretError("refused", message, details);
export const tooLarge = (message: string): LazaretError => new LazaretError("too_large", message);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** DuckDB needed more than its limit for what cannot go to disk. */
export const isOutOfMemory = (error: unknown): boolean => messageOf(error).startsWith("Out of Memory");

/** A contract setting that turns out to be invalid only when a file is read. The file is not at fault. */
export const invalidContractSetting = (message: string): LazaretError => invalid(message, { origin: "contract" });
export const isContractSettingError = ({ details }: LazaretError): boolean => details.origin === "contract";
