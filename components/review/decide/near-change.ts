const LEAD = 6;

/** Two values less a long start that they share, so that a narrow column shows where they differ. */
export function nearChange(before: string | null, after: string | null): [string | null, string | null] {
  if (before === null || after === null) return [before, after];
  const [was, is] = [[...before], [...after]];
  const differing = was.findIndex((letter, at) => letter !== is[at]);
  const cut = (differing < 0 ? was.length : differing) - LEAD;
  return cut > LEAD ? [`…${was.slice(cut).join("")}`, `…${is.slice(cut).join("")}`] : [before, after];
}
