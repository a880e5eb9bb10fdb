import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type * as Program from "./program";

const BUNDLE = join(__dirname, "program.js");
const CODE_CACHE = join(__dirname, "program.cache");

/*
 * Compiling would be a third of a short command, so the build saves what V8 compiled while it ran the example.
 * Another version of Node ignores that cache.
 */
const script = new Script(readFileSync(BUNDLE, "utf8"), { filename: BUNDLE, cachedData: readFileSync(CODE_CACHE) });
const program = { exports: {} as typeof Program };
script.runInThisContext()(program, require, pathToFileURL(BUNDLE).href);

export const { run } = program.exports;
export const saveCodeCache = (): void => writeFileSync(CODE_CACHE, script.createCachedData());
