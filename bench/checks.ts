import { join } from "node:path";
import { z } from "zod";
import { formatCount } from "@/lib/words";
import { KIOSKO } from "@/test/server";
import { generateOrders } from "./generate";
import { cost, inFolder, type Line, medianCost, type Timed, timeCommand, timeProcess } from "./measure";

const TURNS = 3;
const PYTHON = process.env.PEER_PYTHON;

const openIn = ({ output }: Timed): number =>
  z.object({ counts: z.object({ open: z.int() }) }).parse(JSON.parse(output)).counts.open;

const checkOut = (data: string): Promise<Timed> =>
  inFolder((out) =>
    timeCommand(
      join(out, "workspace"),
      "check",
      join(data, "orders.csv"),
      "--contract",
      join(data, "contract.yaml"),
      "--out",
      join(out, "rows"),
    ),
  );

const peer =
  (python: string, name: string) =>
  (data: string): Promise<Timed> =>
    inFolder((out) => timeProcess(python, [join(import.meta.dirname, `peers/with_${name}.py`), data, out]));

/** `check --out` as a whole process, taking turns with the peers if PEER_PYTHON has pandera and Polars. */
export async function* checks(folder: string): AsyncGenerator<Line> {
  const programs = [checkOut, ...(PYTHON ? [peer(PYTHON, "pandera"), peer(PYTHON, "polars")] : [])];
  yield [
    "Rows",
    "Columns",
    "Bad",
    "Lazaret",
    ...(PYTHON ? ["pandera", "Polars by hand", "Speed against pandera", "Memory against pandera"] : []),
  ];
  for (const [rows, badShare, extraColumns] of [
    [1e6, 0.02, 0],
    [1e7, 0.02, 0],
    [1e7, 0.2, 0],
    [2e6, 0.02, 24],
  ] as const) {
    await generateOrders(folder, { rows, badShare, extraColumns, seed: 3 });
    const times = programs.map((): Timed[] => []);
    for (let turn = 0; turn < TURNS; turn++)
      for (const [at, program] of programs.entries()) times[at]?.push(await program(folder));
    if (new Set(times.flat().map(openIn)).size > 1)
      throw new Error("The programs quarantine different counts of rows.");
    const costs = times.map(medianCost);
    const [ours, pandera] = costs;
    const ratios =
      ours && pandera
        ? [`${(pandera.seconds / ours.seconds).toFixed(2)}x`, (ours.megabytes / pandera.megabytes).toFixed(2)]
        : [];
    yield [formatCount(rows), `${6 + extraColumns}`, `${badShare * 100}%`, ...costs.map(cost), ...ratios];
  }
}

/** It needs about 20 GB of disk. A machine's speed drifts, so the tenth is timed just before and just after. */
export async function* large(folder: string): AsyncGenerator<Line> {
  yield ["Rows, 2% bad", "Lazaret", "Time against the tenth"];
  const [tenth, whole] = [join(folder, "tenth"), join(folder, "whole")];
  await generateOrders(whole, { rows: 1e8, badShare: 0.02, seed: 3 });
  await generateOrders(tenth, { rows: 1e7, badShare: 0.02, seed: 3 });
  const [first, second, all, third] = [
    await checkOut(tenth),
    await checkOut(tenth),
    await checkOut(whole),
    await checkOut(tenth),
  ];
  const usual = medianCost([first, second, third]);
  yield [formatCount(1e7), cost(usual), ""];
  yield [formatCount(1e8), cost(all), `${(all.seconds / usual.seconds).toFixed(1)}x`];
}

/** Twelve rows, so all of it is start-up. */
export async function* small(): AsyncGenerator<Line> {
  const times = new Map<string, Timed[]>();
  for (let turn = 0; turn < 2 * TURNS + 1; turn++) {
    await inFolder(async (folder) => {
      const time = async (name: string, ...args: string[]): Promise<string> => {
        const timed = await timeCommand(join(folder, "workspace"), name, ...args);
        times.set(name, [...(times.get(name) ?? []), timed]);
        return timed.output;
      };
      const { run } = z.object({ run: z.string() }).parse(JSON.parse(await time("check", ...KIOSKO)));
      await time("report", run);
      await time("failures", run);
      await time("suggest", run);
      await time("release", run, "--row", "8", "--reason", "benchmark");
      await time("fix", run, "--row", "3", "--set", "unit_price=0.75", "--reason", "benchmark");
      await time("export", run, "--rows", "accepted", "--to", join(folder, "rows.csv"));
      await time("deliver", "orders", "--to", join(folder, "out"));
      await time("verify");
    });
  }
  yield ["On the Kiosko example", "Time and memory"];
  for (const [name, timed] of times) yield [`\`${name}\``, cost(medianCost(timed))];
}
