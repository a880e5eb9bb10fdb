import { stat } from "node:fs/promises";
import { messageOf } from "@/lib/errors";
import { counted } from "@/lib/words";
import { findLayout, sourceFacts } from "./csv-layout";
import { cellAt, readCsv } from "./csv-sql";
import { requireUtf8 } from "./encoding";
import { plainSource } from "./plain-csv";
import type { RegularCsv } from "./regular-csv";
import type { Intake, LoadedRows, TextSource } from "./source";
import { RecordsLost, typeRows } from "./type-rows";
import { refuseFixedWidth } from "./unsupported-formats";

/**
 * DuckDB's strict reader is not strict enough: it reads `"a" "b"` as `a b`, and can drop the rest of a large file
 * without a word at a stray CR, an open quote or a very long line. So no scan is believed unless it balances. That of
 * a file that seems plain must account for every byte. Any other file has its records found and counted.
 */
export async function loadCsv(intake: Intake): Promise<LoadedRows> {
  const layout = await findLayout(intake);
  await requireUtf8(layout.top, intake.name);
  await refuseFixedWidth(intake, layout);
  let finding: Promise<RegularCsv> | undefined;
  const findRecords = (): Promise<RegularCsv> =>
    (finding ??= import("./regular-csv").then(({ makeRegular }) => makeRegular(intake, layout)));
  const plain = await plainSource(intake.path, layout, async () => {
    const { path, dialect, records } = await findRecords();
    return path === intake.path && dialect.width === layout.width ? records : null;
  });
  const loaded = plain && (await typeRows(intake, plain).catch(nullIfMisread));
  if (loaded) return loaded;
  const { path, dialect, records, short, marker, notices } = await findRecords();
  layout.notices.push(...notices);
  // A stray short record is a mistake, and many are a habit.
  if (short > Math.max(1, records / 100)) {
    layout.notices.push(
      `${counted(short, "record")} have fewer cells than the header. If the sender leaves out empty cells at the end of a line, add \`read: { short_rows: pad }\`.`,
    );
  }
  const size = { bytes: (await stat(path)).size, records };
  const marked = `starts_with(${cellAt(0)}, '${marker}')`;
  return typeCountedCsv(intake, (serial) => ({
    ...sourceFacts(layout, dialect.width),
    from: readCsv(path, { ...dialect, size, serial }),
    records,
    balance: { sum: records },
    ...(marker && {
      malformed: `CASE WHEN ${marked} THEN substr(${cellAt(0)}, ${marker.length + 1}) END`,
      textAt: (index) => (index === 0 ? `CASE WHEN ${marked} THEN '' ELSE ${cellAt(0)} END` : cellAt(index)),
    }),
  }));
}

/** For a file whose records have been counted: scans it with all threads and, if that does not balance, with one. */
export async function typeCountedCsv(intake: Intake, sourceWith: (serial: boolean) => TextSource): Promise<LoadedRows> {
  return (await typeRows(intake, sourceWith(false)).catch(nullIfMisread)) ?? typeRows(intake, sourceWith(true));
}

function nullIfMisread(error: unknown): null {
  if (error instanceof RecordsLost || /^(Invalid Input|Not implemented) Error/.test(messageOf(error))) return null;
  throw error;
}
