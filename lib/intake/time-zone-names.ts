import { literal, literals, type Sql } from "@/lib/sql/quote";

/** Abbreviations with one meaning in current use, by UTC offset. */
const UNAMBIGUOUS_ABBREVIATIONS: Record<string, string> = {
  "-10:00": "HST",
  "-09:00": "AKST HDT",
  "-08:00": "PST AKDT",
  "-07:00": "MST PDT",
  "-06:00": "MDT",
  "-05:00": "EST",
  "-04:00": "EDT",
  "-03:30": "NST",
  "-03:00": "BRT",
  "-02:30": "NDT",
  "+00:00": "Z UT UTC GMT WET",
  "+01:00": "CET MEZ WEST WAT",
  "+02:00": "CEST MESZ EET CAT SAST",
  "+03:00": "EEST EAT MSK IDT",
  "+05:00": "PKT",
  "+07:00": "WIB",
  "+08:00": "AWST HKT SGT WITA",
  "+09:00": "JST KST WIT",
  "+09:30": "ACST",
  "+10:00": "AEST",
  "+10:30": "ACDT",
  "+11:00": "AEDT",
  "+12:00": "NZST",
  "+13:00": "NZDT",
};

/** Abbreviations that apply only in zones with a matching canonical name and standard offset. `Intl` lacks many of them. */
const REGIONAL_ABBREVIATIONS: [zone: RegExp, standardOffset: string, offsets: Record<string, string>][] = [
  [/^Europe\/(London|Jersey|Guernsey|Isle_of_Man)/, "+00:00", { BST: "+01:00" }],
  [/^Europe\/Dublin/, "+00:00", { IST: "+01:00" }],
  [/^Asia\/Jerusalem/, "+02:00", { IST: "+02:00" }],
  [/^Asia\//, "+03:00", { AST: "+03:00" }],
  [/^Asia\/(Dubai|Muscat)/, "+04:00", { GST: "+04:00" }],
  [/^Asia\//, "+05:30", { IST: "+05:30" }],
  [/^Asia\/Dhaka/, "+06:00", { BST: "+06:00" }],
  [/^Asia\/(Shanghai|Taipei|Macau)/, "+08:00", { CST: "+08:00" }],
  [/^Asia\/Manila/, "+08:00", { PST: "+08:00" }],
  [/^Australia\//, "+10:00", { EST: "+10:00", EDT: "+11:00" }],
  [/^Pacific\/(Guam|Saipan)/, "+10:00", { CHST: "+10:00" }],
  [/^Pacific\//, "-11:00", { SST: "-11:00" }],
  [/^America\/|^CST6CDT/, "-06:00", { CST: "-06:00", CDT: "-05:00" }],
  [/^America\/Havana/, "-05:00", { CST: "-05:00", CDT: "-04:00" }],
  [/^America\/|^Atlantic\/Bermuda/, "-04:00", { AST: "-04:00", ADT: "-03:00" }],
];

/** Fixed, so that a stored run reads the same at any later time. */
const REFERENCE_YEAR = 2025;

function getAbbreviationOffsets(timeZone: string): Record<string, string> {
  const formatter = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  const [standardOffset] = [0, 6]
    .map((month) => /[-+]\d\d:\d\d/.exec(formatter.format(Date.UTC(REFERENCE_YEAR, month, 15)))?.[0] ?? "+00:00")
    .sort((left, right) => Number(left.replace(":", "")) - Number(right.replace(":", "")));
  const canonicalName = formatter.resolvedOptions().timeZone;
  return Object.fromEntries([
    ...Object.entries(UNAMBIGUOUS_ABBREVIATIONS).flatMap(([offset, names]) =>
      names.split(" ").map((name) => [name, offset]),
    ),
    ...REGIONAL_ABBREVIATIONS.filter(([zone, offset]) => zone.test(canonicalName) && offset === standardOffset).flatMap(
      ([, , offsets]) => Object.entries(offsets),
    ),
  ]);
}

/** A regular expression for the text that a part of a strptime format matches. */
const buildFormatPattern = (format: string): string =>
  format.replace(/%-?.|\s+|[^\p{L}\d]/gsu, (token) => {
    if (/^\s/.test(token)) return "\\s*";
    if (token === "%p") return "[AaPp][Mm]";
    if (/^%[aAbBh]/.test(token)) return "[A-Za-z]+";
    if (/^%-?[dmyYHIMSfgnj]/.test(token)) return "\\d+";
    return token.startsWith("%") ? ".+?" : ".";
  });

/** Parses `text` by a `format` with `%Z`. strptime alone maps an abbreviation to an arbitrary zone: BST to Dhaka. */
export function parseWithZoneName(text: Sql, format: string, timezone: string): Sql {
  const [prefix = "", suffix = ""] = format.split("%Z").map(buildFormatPattern);
  const pattern = literal(`^(${prefix})([-+A-Za-z][-+:/\\w]*)(${suffix})$`);
  const extractGroup = (group: number): Sql => `regexp_extract(${text}, ${pattern}, ${group})`;
  const zoneName = extractGroup(2);
  const offsets = getAbbreviationOffsets(timezone);
  const namedOffset = `[${literals(Object.values(offsets))}][list_position([${literals(Object.keys(offsets))}], upper(${zoneName}))]`;
  const paddedName = `regexp_replace(${zoneName}, '([-+])(\\d(?::|$))', '\\10\\2')`;
  const numericOffset = `nullif(regexp_extract(${paddedName}, '^(?:UTC|GMT)?([-+](?:0\\d|1[0-5])(?::?[0-5]\\d)?)$', 1), '')`;
  const rewritten = `${extractGroup(1)} || coalesce(${namedOffset}, ${numericOffset}) || ${extractGroup(3)}`;
  return `CASE WHEN contains(${zoneName}, '/') THEN try_strptime(${text}, ${literal(format)})
    ELSE try_strptime(${rewritten}, ${literal(format.replace("%Z", "%z"))}) END`;
}

/** Whether `format` has a literal `Z`, `UTC`, `GMT` or zero offset. */
export const hasUtcLiteral = (format: string): boolean =>
  /(?<![A-Za-z])(?:Z|UTC|GMT)(?![A-Za-z]|[-+]0?[1-9])|[+]00(?::?00)?$/.test(format.replace(/%-?./g, " "));
