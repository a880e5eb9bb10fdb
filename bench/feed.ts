import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { contractFromDisk } from "@/lib/contract/sources";
import { deliver } from "@/lib/delivery/deliver";
import { checkFile } from "@/lib/run/check-file";
import { DAY } from "@/lib/time";
import { decide } from "@/lib/triage/decide";
import { Workspace } from "@/lib/workspace/workspace";
import { type Line, median, milliseconds } from "./measure";

const ROWS_PER_FILE = 10_000;
const NIGHT_COUNT = Number(process.env.NIGHTS ?? 365);
const SAMPLED_NIGHTS = 5;
const MODES = ["unset", "append", "upsert", "snapshot"] as const;
const actor = { name: "benchmark", via: "cli" } as const;

/** New keys each night, or under `upsert` half of them. A snapshot has the same keys, a twentieth of them changed. */
function formatFile(mode: (typeof MODES)[number], night: number): string {
  const firstKey = night * { unset: 1, append: 1, upsert: 0.5, snapshot: 0 }[mode] * ROWS_PER_FILE;
  const lines = Array.from({ length: ROWS_PER_FILE }, (_, index) => {
    const isBad = (index + night * 7) % 500 === 0;
    const version = mode === "snapshot" ? Math.floor((night + index) / 20) : night;
    return `K${firstKey + index},${isBad ? -1 : 1 + (version % 90)},note ${index % 100}`;
  });
  return `id,quantity,note\n${lines.join("\n")}\n`;
}

/** A year of nightly files in one process, so that start-up does not hide what the history costs. */
export async function* feed(directory: string): AsyncGenerator<Line> {
  yield [
    "`load_mode`",
    ...["`check`", "A fix", "`deliver`"].map((step) => `${step}, ms: night 10, night ${NIGHT_COUNT}`),
  ];
  const [path, contractPath] = [join(directory, "night.csv"), join(directory, "contract.yaml")];
  for (const mode of MODES) {
    const workspace = Workspace.open(join(directory, mode));
    const columns = "columns: { id: { type: string, unique: true }, quantity: { type: integer, gt: 0 }, note: string }";
    writeFileSync(
      contractPath,
      `dataset: feed\nkey: id\n${mode === "unset" ? "" : `load_mode: ${mode}\n`}${columns}\n`,
    );
    const contract = await contractFromDisk(contractPath);
    const nights: number[][] = [];
    for (let night = 0; night < NIGHT_COUNT; night++) {
      writeFileSync(path, formatFile(mode, night));
      let run = "";
      const checkTime = await milliseconds(async () => {
        const at = new Date(Date.UTC(2026, 0, 1) + night * DAY);
        ({ run } = await checkFile(workspace, { file: { path, name: "night.csv" }, contract, actor, at }));
      });
      const fixRow = (nth: number): Promise<unknown> => {
        const selection = { runs: [{ run, rows: [1 + ((500 - ((night * 7) % 500)) % 500) + nth * 500] }] };
        const edits = [{ op: "set" as const, column: "quantity", value: "1" }];
        return decide(workspace, { action: "fix", selection, edits, reason: "Benchmark" }, { actor });
      };
      // The first decision also loads the run.
      await fixRow(0);
      const fixTime = await milliseconds(() => fixRow(1));
      nights.push([
        checkTime,
        fixTime,
        await milliseconds(() => deliver(workspace, { dataset: "feed", actor }, async () => {})),
      ]);
    }
    workspace.close();
    const getMedian = (lastNight: number, step: number): number =>
      Math.round(median(nights.slice(lastNight - SAMPLED_NIGHTS, lastNight).map((times) => times[step] ?? 0)));
    yield [mode, ...[0, 1, 2].map((step) => `${getMedian(10, step)}, ${getMedian(NIGHT_COUNT, step)}`)];
  }
}
