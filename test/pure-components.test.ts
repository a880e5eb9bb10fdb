import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "./server";

test("what components import from lib, however indirectly, needs neither Node, DuckDB nor the workspace", async () => {
  const entryPoints = readdirSync(join(ROOT, "components"), { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name))
    .map((name) => join(ROOT, "components", name));
  const { metafile } = await build({
    entryPoints,
    absWorkingDir: ROOT,
    bundle: true,
    splitting: true,
    format: "esm",
    packages: "external",
    outdir: "unwritten",
    write: false,
    metafile: true,
  });
  const reached = Object.entries(metafile.inputs).filter(([path]) => path.startsWith("lib/"));
  const impure = reached.filter(
    ([path, { imports }]) =>
      /^lib\/(engine|workspace)\//.test(path) || imports.some((one) => one.path.startsWith("node:")),
  );
  expect(reached.length).toBeGreaterThan(0);
  expect(impure.map(([path]) => path)).toEqual([]);
});
