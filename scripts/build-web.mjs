import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { fileURLToPath } from "node:url";

const locate = (specifier) => fileURLToPath(import.meta.resolve(specifier));

mkdirSync("public/duckdb", { recursive: true });
for (const file of ["duckdb-browser-eh.worker.js", "duckdb-eh.wasm"]) {
  copyFileSync(locate(`@duckdb/duckdb-wasm/dist/${file}`), `public/duckdb/${file}`);
}

const { status } = spawnSync(process.execPath, [locate("next/dist/bin/next"), "build"], {
  stdio: ["ignore", process.stderr, process.stderr],
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
});
if (status !== 0) process.exit(status ?? 1);

const linked = existsSync(".next/node_modules") ? readdirSync(".next/node_modules") : [];
if (linked.length > 0) {
  console.error(`Next linked to ${linked.join(", ")}, which \`npm pack\` would drop. Load them with loadNative.`);
  process.exit(1);
}

// For the Allow header of a 405, which Next answers with nothing. Its manifests do not have the methods.
const methods = readdirSync("app/api", { recursive: true })
  .filter((file) => basename(file) === "route.ts")
  .map((file) => [
    `/api/${dirname(file).replaceAll(sep, "/")}`,
    readFileSync(`app/api/${file}`, "utf8").match(/(?<=^export (?:const|async function|function) )[A-Z]+\b/gm) ?? [],
  ]);
writeFileSync(".next/api-methods.json", JSON.stringify(Object.fromEntries(methods)));

// scripts/ready.mjs goes by this file's time, which a build that failed halfway does not leave.
writeFileSync(".next/complete", "");
