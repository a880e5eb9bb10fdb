import { join } from "node:path";
import { extract } from "tar";
import { temporaryFolder } from "./temporary";

export const FIXTURES = join(import.meta.dirname, "fixtures");

/** Extracts a saved workspace into a temporary directory, and returns that directory. */
export function extractFixture(name: string): string {
  const directory = temporaryFolder();
  extract({ file: join(FIXTURES, name), cwd: directory, sync: true });
  return directory;
}
