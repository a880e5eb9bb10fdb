import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const namesIn = (folder) =>
  readdirSync(folder)
    .filter((file) => !file.endsWith(".test.ts"))
    .map((file) => file.replace(/\.ts$/, ""));

// A command must start fast, so the small packages that every one needs are bundled. The rest load from node_modules.
const BUNDLED =
  /^(@\/|(@duckdb\/node-api|zod|kysely|commander|yaml|cli-table3|fastest-levenshtein|lru-cache|p-queue)(\/|$))/;
const externalPackages = {
  name: "external-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer }) =>
      BUNDLED.test(path) || (importer.includes("node_modules") && path !== "@duckdb/node-bindings")
        ? undefined
        : { path, external: true },
    );
  },
};

// zod's other languages are half of its size.
const englishOnly = {
  name: "english-only",
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

const common = { outdir: "dist", bundle: true, format: "cjs", platform: "node", target: "node20", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
await build({ ...common, entryPoints: ["cli/launch.ts"] });
await build({
  ...common,
  entryPoints: ["cli/program.ts"],
  mainFields: ["module", "main"],
  // `launch` compiles it as a script, which has no `import`, and calls this function.
  banner: { js: '(function (module, require, bundleUrl) { "use strict";' },
  footer: { js: "})" },
  supported: { "dynamic-import": false },
  define: { COMMAND_NAMES: JSON.stringify(namesIn("cli/commands")), "import.meta.url": "bundleUrl" },
  plugins: [externalPackages, englishOnly],
  alias: { "@/lib/engine/duckdb-api": "./cli/bundled-duckdb-api.ts" },
  minifyWhitespace: true,
});
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/program.cache", "");
for (const entry of namesIn("cli/entries")) {
  const start = `#!/usr/bin/env node\nrequire("./launch.js").run("${entry}", process.argv.slice(2));\n`;
  writeFileSync(`dist/${entry}.js`, start, { mode: 0o755 });
}
process.exit(
  spawnSync(process.execPath, ["scripts/warm-cli.mjs"], { stdio: ["ignore", "ignore", "inherit"] }).status ?? 1,
);
