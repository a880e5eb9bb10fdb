import { z } from "zod";
import { invalid, type LazaretError } from "@/lib/errors";
import { counted } from "@/lib/words";

export type Path = (string | number)[];

const mistakeSchema = z.object({ line: z.int(), column: z.int(), message: z.string() });
export type Mistake = z.infer<typeof mistakeSchema>;

/** The `details` of the error that refuses a contract. */
export const mistakesSchema = z.object({ mistakes: z.array(mistakeSchema) });

export type Note = (path: Path, message: string) => void;

export function contractError(file: string, found: Mistake[]): LazaretError {
  const mistakes = found.toSorted((a, b) => a.line - b.line || a.column - b.column);
  const lines = mistakes.map(({ line, message }) => `${file}, line ${line}: ${message}`);
  const heading = mistakes.length > 1 ? [`The contract has ${counted(mistakes.length, "mistake")}.`] : [];
  return invalid([...heading, ...lines].join("\n"), { mistakes });
}
