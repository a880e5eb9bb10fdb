import { z } from "zod";
import { invalid, isLazaretError, type LazaretError } from "@/lib/errors";

const readingChoiceSchema = z.object({
  label: z.string(),
  /** A few lines that show the file under this reading. */
  preview: z.array(z.string()),
  /** The contract key that settles it, such as `["columns", "day", "format"]`. */
  pin: z.object({ path: z.array(z.union([z.string(), z.number()])), value: z.union([z.string(), z.number()]) }),
});
export type ReadingChoice = z.infer<typeof readingChoiceSchema>;

/** The `details` of the error that stops a file which can be read in more than one way. */
export const twoReadingsSchema = z.object({ cause: z.string(), readings: z.array(readingChoiceSchema).min(1) });

/** A pin as a line of a contract: `read: { decimal: ',' }`. */
export function pinLine({ path, value }: ReadingChoice["pin"]): string {
  const written = typeof value === "number" ? String(value) : yamlText(value);
  if (path[0] === "references") return `\`${flowEntry(path.slice(2), written)}\` under the reference ${path[1]}`;
  if (path[0] === "read") return `\`read: { ${path[1]}: ${written} }\``;
  return `\`${path.at(-1)}: ${written}\` under the column ${path[1]}`;
}

const flowEntry = ([key, ...rest]: (string | number)[], written: string): string =>
  `${yamlKey(String(key))}: ${rest.length > 0 ? `{ ${flowEntry(rest, written)} }` : written}`;

const yamlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : yamlText(key));
const yamlText = (text: string): string => (/['\t]/.test(text) ? JSON.stringify(text) : `'${text}'`);

export function twoReadings(cause: string, readings: ReadingChoice[]): LazaretError {
  const choices = readings.map(({ label, pin }) => `${pinLine(pin)} for ${label}`);
  return invalid(`${cause} Add to the contract ${choices.join(", or ")}.`, { cause, readings });
}

/** The error of a reference file that could not be read, with its choices moved under that reference's entry. */
export function unreadableReference(name: string, file: string, error: unknown): unknown {
  if (!isLazaretError(error)) return error;
  const two = twoReadingsSchema.safeParse(error.details).data;
  const cause = `The reference ${name} cannot be read. ${two?.cause ?? error.message}`;
  if (!two) return invalid(cause);
  const readings = two.readings.map(({ pin, ...rest }) => ({
    ...rest,
    pin: { ...pin, path: ["references", name, ...pin.path] },
  }));
  const { message, details } = twoReadings(cause, readings);
  return invalid(
    `${message} The long form of its entry is \`${yamlKey(name)}: { file: ${yamlText(file)}, … }\`.`,
    details,
  );
}
