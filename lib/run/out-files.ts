import { mkdir, readdir, realpath, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { invalid, messageOf } from "@/lib/errors";
import { newId } from "@/lib/workspace/ledger";
import { copyOut, publishFile } from "@/lib/workspace/publish-file";
import type { Report } from "./report-schema";
import { isBlocked } from "./report-schema";
import { CLEAN, FAILURES, QUARANTINED } from "./run";

const NAMES = [FAILURES, QUARANTINED, CLEAN];

const namesFor = (isBlocked: boolean): string[] => NAMES.filter((name) => name !== CLEAN || !isBlocked);

const PENDING = ".lazaret-pending";

const unwritable =
  (out: string) =>
  (error: unknown): never => {
    throw invalid(`The folder ${out} cannot be written: ${messageOf(error)}`);
  };

/** Before a check, so that whatever happens to it, no earlier run's rows are there to be loaded as this one's. */
export async function clearOutFiles(out: string, input: string): Promise<void> {
  await mkdir(out, { recursive: true }).catch(unwritable(out));
  const [folder, read] = await Promise.all([realpath(out), realpath(input).catch(() => null)]);
  if (NAMES.some((name) => join(folder, name) === read))
    throw invalid(`--out would overwrite ${input}, the file being checked. Name another folder.`);
  const stale = (await readdir(out).catch(unwritable(out))).filter(
    (name) => NAMES.includes(name) || name.startsWith(PENDING),
  );
  await Promise.all(stale.map((name) => rm(join(out, name), { force: true }))).catch(unwritable(out));
}

/** The copies of a run's three files in a folder of the user's. None has its name until it is published. */
export class OutFiles implements AsyncDisposable {
  private readonly copies = new Map<string, { pending: string; made: Promise<void> }>();

  constructor(private readonly out: string) {}

  /** Copies a file while the rest of its run is being written. If that fails, `publish` tries again and says why. */
  async copyAhead(path: string, isBlocked: boolean): Promise<void> {
    // The stored failures file is not the one that users get.
    if (basename(path) === FAILURES || !namesFor(isBlocked).includes(basename(path))) return;
    const pending = join(this.out, newId(PENDING));
    const made = copyOut(path, pending);
    this.copies.set(basename(path), { pending, made });
    await made.catch(() => {});
  }

  /**
   * Each file appears whole, and the clean rows last and only if they may go downstream.
   * `prepareFailures` returns the path of the formatted failures file, if that is not the one in `dir`.
   */
  async publish(report: Report, dir: string, prepareFailures?: () => Promise<string>): Promise<void> {
    if (report.purged) throw invalid(`Run ${report.run} was purged, so its rows cannot be written again.`);
    for (const name of namesFor(isBlocked(report))) {
      const [ahead, to] = [this.copies.get(name), join(this.out, name)];
      const from = name === FAILURES && prepareFailures ? await prepareFailures() : join(dir, name);
      const copy = (): Promise<void> => publishFile(from, to, { durable: false });
      await (ahead?.made.then(() => rename(ahead.pending, to)).catch(copy) ?? copy());
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(
      [...this.copies.values()].map(({ pending, made }) => made.finally(() => rm(pending, { force: true }))),
    );
  }
}
