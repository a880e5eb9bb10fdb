import { printable } from "./printable";
import { endProgress } from "./progress";

/** Says something on standard error. Each of `lines` stays one line, whatever text it quotes. */
export function warn(...lines: string[]): void {
  endProgress();
  process.stderr.write(`lazaret: ${lines.map(printable).join("\n")}\n`);
}
