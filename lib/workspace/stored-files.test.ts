import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/test/temporary";
import { publishFile } from "./publish-file";
import { storeCopy } from "./stored-files";

const BLOCK = 2 ** 22;
const checksum = (content) => ({ sha256: createHash("sha256").update(content).digest("hex"), bytes: content.length });

test.each([0, 1, 4096, BLOCK - 1, BLOCK, 2 * BLOCK + 513])("a copy of %i bytes is the same bytes", async (size) => {
  const [from, stored, published] = ["from", "stored", "published"].map((name) => join(temporaryFolder(), name));
  const content = randomBytes(size);
  writeFileSync(from, content);
  writeFileSync(published, randomBytes(5000));
  expect(await storeCopy(from, stored)).toEqual(checksum(content));
  await publishFile(stored, published);
  expect([stored, published].map((path) => checksum(readFileSync(path)))).toEqual([
    checksum(content),
    checksum(content),
  ]);
  expect(statSync(stored).mode & 0o777).toBe(0o400);
});

test("so is a copy of a pipe, whose blocks have any size", async () => {
  const [pipe, stored] = ["pipe", "stored"].map((name) => join(temporaryFolder(), name));
  execFileSync("mkfifo", [pipe]);
  const pieces = [4096, 7, 65_536, 4089, 8192, 100_001].map((size) => randomBytes(size));
  const [found] = await Promise.all([storeCopy(pipe, stored), writeFile(pipe, pieces)]);
  expect([found, checksum(readFileSync(stored))]).toEqual(Array(2).fill(checksum(Buffer.concat(pieces))));
});
