interface Named {
  name: string;
}

/** A header as it reads, whatever its spacing and Unicode form. */
export const tidyName = (name: string): string => name.normalize("NFC").replace(/\s+/g, " ").trim();

/** Names that fold to the same text are one column: in a header, in a contract, and from one run to the next. */
export const foldedName = (name: string): string =>
  tidyName(name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "")).toLowerCase();

export const sameColumn = (a: Named, b: Named): boolean => foldedName(a.name) === foldedName(b.name);

/** -1 if there is none. */
export function positionOfColumn(columns: readonly Named[], wanted: Named): number {
  const exact = columns.findIndex(({ name }) => name === wanted.name);
  return exact >= 0 ? exact : columns.findIndex((column) => sameColumn(column, wanted));
}
