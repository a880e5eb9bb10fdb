import { closeSync, mkdirSync, openSync, readdirSync, readSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Actor } from "@/lib/actor";
import { isApiError } from "@/lib/api/problem";
import { datasetNames, getContract } from "@/lib/contract/version";
import { isLazaretError, refused } from "@/lib/errors";
import { runJob } from "@/lib/run/queue";
import type { Report } from "@/lib/run/report-schema";
import { getRun } from "@/lib/run/run";
import { newId } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import {
  CHECKING,
  changedSinceChecked,
  expireKeptFiles,
  FAILED,
  inboxFolder,
  keep,
  looksOf,
  statOf,
} from "./inbox-kept";
import { findEarlierVersions } from "./inbox-versions";
import { filesBeingWritten } from "./open-files";
import { causeOf, openUnreadable } from "./unreadable-file";

const INBOX: Actor = { name: "Inbox", via: "server" };
/** What browsers, editors, rsync and SFTP clients call a file that they have not finished. */
const UNFINISHED = /^[.~]|\.(tmp|temp|part|partial|filepart|crdownload|download)$/i;
/** A job that cannot be run is tried again, this often, before its file is set aside for a person. */
const RETRY = { times: 10, milliseconds: 30_000 };

/** Other formats cannot be read at all when they are cut off. */
const OF_LINES = /\.(csv|tsv|txt|jsonl|ndjson)$/i;
/** A file that ends within a line must be quiet this many times as long: a transfer seldom stalls at a line's end. */
const MID_LINE_PATIENCE = 30;

/** A larger file has rows, so no dry run is needed to tell. */
const MAX_HEADER_ONLY_BYTES = 2 ** 20;

interface Arrival {
  path: string;
  name: string;
  /** The run that it was checked as, before more was written to it. */
  replaces?: string;
}

const filesIn = (folder: string): Arrival[] =>
  readdirSync(folder, { withFileTypes: true })
    .filter((one) => one.isFile())
    .map(({ name }) => ({ name, path: join(folder, name) }));

function endsMidLine({ path, name }: Arrival, size: number): boolean {
  if (!OF_LINES.test(name)) return false;
  // Two bytes, for UTF-16.
  const end = Buffer.alloc(2);
  try {
    const file = openSync(path, "r");
    readSync(file, end, 0, 2, Math.max(0, size - 2));
    closeSync(file);
  } catch {
    // Its check will say why it cannot be read.
    return false;
  }
  return !/[\r\n]\0?$/.test(end.toString("latin1"));
}

function quietMilliseconds(): number {
  const seconds = Number(process.env.LAZARET_INBOX_SECONDS);
  return (seconds > 0 ? seconds : 10) * 1000;
}

/**
 * Checks the files in each dataset's inbox folder. A file is at all times in that folder, in `.checking`, in `failed`,
 * or stored with its run; one that a crash leaves in `.checking` is checked again, which at worst is a repeat.
 */
export class Inbox {
  /** By folder and path, how each file looked and since when. Its own times cannot tell: a copy may keep them. */
  private readonly seen = new Map<string, Map<string, { looks: string; since: number }>>();
  private readonly retries = new Map<string, { times: number; at: number }>();

  /** Datasets take turns, a file each, and a fault in one inbox is thrown only after the others were served. */
  async round(workspace: Workspace, stopping: AbortSignal): Promise<void> {
    const faults: unknown[] = [];
    for (let took = true; took && faults.length === 0; ) {
      took = false;
      for (const dataset of datasetNames(workspace)) {
        if (stopping.aborted) return;
        try {
          setAsideAbandonedPrefixes(workspace, dataset);
          const file = await this.claim(workspace, inboxFolder(workspace, dataset));
          if (file && (await this.check(workspace, dataset, file, stopping))) took = true;
        } catch (error) {
          faults.push(error);
        }
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  /** The new files and those that grew after their check, once they have not changed for a while, oldest first. */
  private settledIn(workspace: Workspace, folder: string): (Arrival & { looks: string })[] {
    const [before, now] = [this.seen.get(folder), performance.now()];
    const grown = changedSinceChecked(folder).map(({ path, run }) => ({
      path,
      name: getRun(workspace, run).record.file,
      replaces: run,
    }));
    const files = [...grown, ...filesIn(folder).filter(({ name }) => !UNFINISHED.test(name))].flatMap((file) => {
      const stats = statOf(file.path);
      if (!stats) return [];
      const [looks, earlier] = [looksOf(stats), before?.get(file.path)];
      return [{ ...file, looks, since: earlier?.looks === looks ? earlier.since : now, stats }];
    });
    this.seen.set(folder, new Map(files.map((file) => [file.path, file])));
    return files
      .filter((file) => {
        const waits = (now - file.since) / quietMilliseconds();
        return waits >= MID_LINE_PATIENCE || (waits >= 1 && !endsMidLine(file, file.stats.size));
      })
      .sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs || a.name.localeCompare(b.name));
  }

  /** The file in `.checking`, or the next one, moved there out of the way of a sender who may use its name again. */
  private async claim(workspace: Workspace, folder: string): Promise<Arrival | undefined> {
    mkdirSync(join(folder, CHECKING), { recursive: true });
    const settled = this.settledIn(workspace, folder);
    const [claimed] = filesIn(join(folder, CHECKING));
    if (claimed || settled.length === 0) return claimed;
    const writing = await filesBeingWritten(folder);
    const next = settled.find(({ path, name, looks }) => !writing.has(name) && looksOf(statOf(path)) === looks);
    if (!next || next.replaces) return next;
    const path = join(folder, CHECKING, next.name);
    renameSync(next.path, path);
    return { path, name: next.name };
  }

  /** True once the file has been dealt with. */
  private async check(
    workspace: Workspace,
    dataset: string,
    arrival: Arrival,
    stopping: AbortSignal,
  ): Promise<boolean> {
    const folder = inboxFolder(workspace, dataset);
    const { path, name } = arrival;
    const { times = 0, at = 0 } = this.retries.get(path) ?? {};
    if (performance.now() < at) return false;
    const looks = looksOf(statOf(path));
    try {
      const run = await checkVersion(workspace, dataset, arrival, stopping);
      if (statOf(path)) keep(folder, arrival, run, looks);
    } catch (error) {
      // If it is gone, another server on this workspace got there first.
      if (stopping.aborted || !statOf(path)) return false;
      if (looksOf(statOf(path)) !== looks) {
        // Its sender is back, so it waits to be quiet again.
        if (!arrival.replaces && !statOf(join(folder, name))) renameSync(path, join(folder, name));
        return false;
      }
      if (!isLazaretError(error) && times < RETRY.times) {
        this.retries.set(path, { times: times + 1, at: performance.now() + RETRY.milliseconds });
        if (isApiError(error)) return false;
        throw error;
      }
      setAside(workspace, dataset, arrival, causeOf(error));
    }
    this.retries.delete(path);
    return true;
  }
}

/**
 * Returns the run that holds the file's rows. A prefix of a checked file is not checked: as a new run it would double
 * rows, and as a replacement it would retract the rest.
 */
async function checkVersion(
  workspace: Workspace,
  dataset: string,
  arrival: Arrival,
  signal: AbortSignal,
): Promise<string> {
  const { path, name } = arrival;
  const runCheck = (options: { replaces?: string; dryRun?: boolean }): Promise<Report> =>
    runJob(workspace, "check", { file: { path, name }, contract: { dataset }, actor: INBOX, ...options }, { signal });
  const { longer, identical, shorter } = await findEarlierVersions(workspace, dataset, arrival);

  // A new header-only file is a prefix of every file of its feed, and checks such as `row_count` must see it.
  const isNewHeaderOnlyFile = async (): Promise<boolean> => {
    if (arrival.replaces || (statOf(path)?.size ?? 0) > MAX_HEADER_ONLY_BYTES) return false;
    if (identical) return identical.total === 0 && !identical.replaced_by;
    return (await runCheck({ dryRun: true })).counts.total === 0;
  };
  if (longer && !(await isNewHeaderOnlyFile())) return longer.id;
  // Through a hard link, a sender may have put the next day's rows there, and a replacement would retract these.
  if (arrival.replaces && !identical && !shorter)
    throw refused(`${name} was written over, so it may be a correction or another file.`);
  return (await runCheck({ replaces: shorter?.id })).run;
}

function setAsideAbandonedPrefixes(workspace: Workspace, dataset: string): void {
  for (const { path, run } of expireKeptFiles(workspace, inboxFolder(workspace, dataset))) {
    const name = getRun(workspace, run).record.file;
    const cause = `${name} is a prefix of the file of run ${run}, and its transfer was not completed within a day. If it is complete, check it with "lazaret check", adding --replaces if it corrects that run.`;
    setAside(workspace, dataset, { path, name }, cause);
  }
}

function setAside(workspace: Workspace, dataset: string, { path, name, replaces }: Arrival, why: string): void {
  const folder = inboxFolder(workspace, dataset);
  const kept = join(FAILED, statOf(join(folder, FAILED, name)) ? `${newId("again")}-${name}` : name);
  const changed = replaces
    ? ` It changed after it was checked as run ${replaces}. If it holds that run's rows, check it as replacing that run.`
    : "";
  const detail = `${why}${changed} The file is kept in the dataset's inbox, as ${kept}.`;
  openUnreadable(workspace, { dataset, version: getContract(workspace, dataset).version, file: name, detail });
  mkdirSync(join(folder, FAILED), { recursive: true });
  renameSync(path, join(folder, kept));
}
