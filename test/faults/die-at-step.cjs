// Preloaded into a command: counts its write steps, and kills it just before or just after step DIE_AT_STEP.
const fs = require("node:fs/promises");
const { syncBuiltinESMExports } = require("node:module");
const Sqlite = require("better-sqlite3");

// The native module's own functions are read-only.
const native = require("@duckdb/node-bindings");
const duckdb = Object.create(native, { query: { value: native.query, writable: true } });
require.cache[require.resolve("@duckdb/node-bindings")].exports = duckdb;

let steps = 0;
function step() {
  if (++steps === Number(process.env.DIE_AT_STEP)) process.kill(process.pid, "SIGKILL");
}

function watch(owner, name, writes = () => true) {
  const original = owner[name];
  owner[name] = function (...args) {
    if (!writes(this, ...args)) return original.apply(this, args);
    step();
    const result = original.apply(this, args);
    if (result instanceof Promise) return result.finally(step);
    step();
    return result;
  };
}

for (const name of ["rename", "link", "writeFile", "copyFile", "rm"]) watch(fs, name);
watch(fs, "open", (_, __, flags) => flags === "w" || flags & fs.constants.O_CREAT);
watch(duckdb, "query", (_, __, sql) => sql.startsWith("COPY"));
watch(
  Object.getPrototypeOf(new Sqlite(":memory:").prepare("SELECT 1")),
  "run",
  ({ source }) => !/^(SAVEPOINT|RELEASE|BEGIN)/.test(source),
);
syncBuiltinESMExports();
