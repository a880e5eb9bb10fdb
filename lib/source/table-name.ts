import { invalid } from "@/lib/errors";
import { ident, type Sql } from "@/lib/sql/quote";

export const TABLE_FORMS = { postgres: "SCHEMA.TABLE", trino: "[CATALOG.]SCHEMA.TABLE" };

const PART = /"(?:[^"\0]|"")+"|[\p{L}\p{N}_$-]+/gu;

/** The parts of a dotted name as Postgres reads it: A to Z in lower case, unless in double quotes. */
export function nameParts(name: string, form: string): string[] {
  const parts = name.match(PART) ?? [];
  const [most, optional] = [form.split(".").length, form.split("[").length - 1];
  if (parts.join(".") !== name || parts.length > most || parts.length < most - optional)
    throw invalid(`Write the name as ${form}, with any part that has a space or a dot in "double quotes".`);
  return parts.map((part) =>
    part.startsWith('"')
      ? part.slice(1, -1).replaceAll('""', '"')
      : part.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  );
}

export const qualified = (parts: string[]): Sql => parts.map(ident).join(".");

/** As people write it. */
export const shownName = (parts: string[]): string =>
  parts.map((part) => (/^[a-z_][a-z\d_]*$/.test(part) ? part : ident(part))).join(".");
