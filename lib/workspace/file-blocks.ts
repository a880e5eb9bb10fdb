import { constants, open } from "node:fs/promises";

const BLOCK = 1 << 22;

/** A block is valid until the promise that it was given to resolves. */
export type TakeBlock = (block: Buffer) => Promise<unknown>;

/** Returns the number of bytes. */
export async function readBlocks(path: string, take: TakeBlock): Promise<number> {
  await using file = await open(path);
  const stats = await file.stat();
  const size = stats.isFile() ? Math.min(BLOCK, stats.size + 2 ** 16) : BLOCK;
  // A resizable buffer starts at a page of memory, as a direct write needs.
  const buffer = Buffer.from(new ArrayBuffer(size, { maxByteLength: size }));
  for (let bytes = 0; ; ) {
    const { bytesRead } = await file.read(buffer, 0, size);
    if (bytesRead === 0) return bytes;
    await take(buffer.subarray(0, bytesRead));
    bytes += bytesRead;
  }
}

/**
 * Makes a private file of the blocks that `fill` appends. They go past the page cache, at a tenth of the cost of
 * filling it. What cannot, such as a last short block, is written the usual way.
 */
export async function writeBlocks<Result>(path: string, fill: (append: TakeBlock) => Promise<Result>): Promise<Result> {
  const { O_WRONLY, O_APPEND, O_CREAT, O_TRUNC, O_DIRECT } = constants;
  await using file = await open(path, O_WRONLY | O_APPEND | O_CREAT | O_TRUNC, 0o600);
  await using direct = await open(path, O_WRONLY | O_APPEND | O_DIRECT).catch(() => null);
  return await fill(async (block) => {
    const written = await direct?.write(block).catch(() => null);
    await file.writeFile(block.subarray(written?.bytesWritten));
  });
}
