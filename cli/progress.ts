const WIDTH = 24;
/** Quick work shows nothing. */
const DELAY = 400;
const SWEEP = 4;

let drawing: NodeJS.Timeout | undefined;
let isDrawn = false;
let stage: { name: string; share: number } | undefined;

/** Shows a bar on a terminal until `endProgress`, which whatever prints calls first. */
export function startProgress(): void {
  if (!process.stderr.isTTY) return;
  const start = Date.now();
  let ticks = 0;
  drawing = setInterval(() => {
    // Work that has no stages shows only that it goes on.
    const [from, length] = stage ? [0, Math.round(WIDTH * stage.share)] : [(ticks++ * SWEEP) % WIDTH, SWEEP];
    const bar = ("░".repeat(from) + "█".repeat(length)).padEnd(WIDTH, "░");
    const seconds = ((Date.now() - start) / 1000).toFixed(0);
    process.stderr.write(`\r${bar} ${stage?.name ?? "working"} ${seconds} s\x1b[K`);
    isDrawn = true;
  }, DELAY);
}

export function endProgress(): void {
  clearInterval(drawing);
  if (isDrawn) process.stderr.write("\r\x1b[K");
  isDrawn = false;
}

/** Has the bar follow `work` through `stages`. */
export function withProgress<Stage extends string, Result>(
  stages: readonly [Stage, ...Stage[]],
  work: (enter: (stage: Stage) => void) => Promise<Result>,
): Promise<Result> {
  const enter = (name: Stage): void => {
    stage = { name, share: (stages.indexOf(name) + 0.5) / stages.length };
  };
  enter(stages[0]);
  return work(enter);
}
