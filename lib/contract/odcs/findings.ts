import type { Table, Written } from "./document";

/** An entry for `checks`, and where in the ODCS contract it comes from. */
export interface Rule {
  entry: Written;
  origin: string;
  /** It follows from a type or a key, and gives way to a rule that states the same. */
  implied?: boolean;
  /** Written in Lazaret's own words, so that a mistake in it refuses the contract. */
  own?: boolean;
  /** Its place in `checks` before it was exported. */
  position?: number;
}

/** Every rule of an ODCS contract ends in one of these two lists. */
export class Findings {
  readonly rules: Rule[] = [];
  readonly unenforced: string[] = [];

  constructor(
    readonly table: Table,
    /** The names of the references that the contract has files for. */
    readonly references: string[],
    /** From ODCS 3.2 on, a text may stand for a value of the environment. */
    private readonly hasVariables: boolean,
  ) {}

  add(rule: Rule): void {
    if (this.hasVariables && /\$\{[A-Za-z_]\w*(:-|\})/.test(shown({ ...rule.entry, description: null })))
      this.skip(rule.origin, "A contract cannot read the environment. Write the variable's value in.");
    else this.rules.push(rule);
  }

  skip(origin: string, why: string): void {
    this.unenforced.push(`${origin}. ${why}`);
  }

  /** A typo must never switch a rule off in silence. */
  skipUnknown(place: string, part: object, known: string): void {
    const keys = known.split(/\s+/);
    for (const [key, value] of Object.entries(part))
      if (!keys.includes(key)) this.skip(`${place}: ${key} ${shown(value)}`, "ODCS has no such key here.");
  }
}

export const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value ?? null));
