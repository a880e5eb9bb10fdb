import { literals, type Sql } from "@/lib/sql/quote";

const ENGLISH_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const monthIndexCache = new Map<string, Map<string, number>>();

export const hasMonthName = (format: string): boolean => /%[bB]/.test(format);

/** Lowercase long and short names, standalone and as inflected in a date, each with its month index. */
function listMonthNames(locale: string): [name: string, monthIndex: number][] {
  return (["long", "short"] as const).flatMap((month) =>
    ([undefined, "numeric"] as const).flatMap((day) => {
      const formatter = new Intl.DateTimeFormat(locale, { month, day, timeZone: "UTC", calendar: "gregory" });
      return ENGLISH_MONTHS.flatMap((_, monthIndex): [string, number][] => {
        const part = formatter.formatToParts(Date.UTC(2025, monthIndex, 15)).find(({ type }) => type === "month");
        const name = /[\p{L}\p{M}]+(?=\.?$)/u.exec(part?.value.toLowerCase() ?? "")?.[0];
        return name && !/\d/.test(part?.value ?? "") ? [[name, monthIndex]] : [];
      });
    }),
  );
}

function getMonthIndexes(locale: string): Map<string, number> {
  const cached = monthIndexCache.get(locale);
  if (cached) return cached;
  const names = listMonthNames(locale);
  // Other programs abbreviate to three or four letters, or omit accents. A variant that fits two months is left out.
  const variants = names.flatMap(([name, monthIndex]) =>
    [name, name.normalize("NFD").replace(/[\u0300-\u036f]/g, "")].flatMap((form) =>
      [form, form.slice(0, 3), form.slice(0, 4)].map((variant): [string, number] => [variant, monthIndex]),
    ),
  );
  const isUnambiguous = ([name, monthIndex]: [string, number]): boolean =>
    variants.every(([otherName, otherIndex]) => otherName !== name || otherIndex === monthIndex);
  const monthIndexes = new Map([...listMonthNames("en"), ...variants.filter(isUnambiguous), ...names]);
  // Windows abbreviates März in this way.
  if (monthIndexes.has("märz")) monthIndexes.set("mrz", 2);
  monthIndexCache.set(locale, monthIndexes);
  return monthIndexes;
}

/** Replaces each month name of `locale`, and a dot after it, by the English abbreviation. */
export function translateMonthNames(text: Sql, locale: string): Sql {
  const monthIndexes = getMonthIndexes(locale);
  const abbreviations = [...monthIndexes.values()].map((monthIndex) => ENGLISH_MONTHS[monthIndex] ?? "");
  const position = `list_position([${literals([...monthIndexes.keys()])}], lower(rtrim(token, '.')))`;
  const tokens = `regexp_extract_all(nfc_normalize(${text}), '[\\pL\\pM]+[.]?|[^\\pL\\pM]+')`;
  return `array_to_string(list_transform(${tokens}, lambda token: coalesce([${literals(abbreviations)}][${position}], token)), '')`;
}

/** The format that matches the output of `translateMonthNames`. */
export const translateMonthFormat = (format: string): string => format.replace(/%[bB]\.?/g, "%b");
