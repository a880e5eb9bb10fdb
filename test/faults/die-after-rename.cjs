// Preloaded into a command: kills it after its first rename into the workspace subdirectory DIE_AFTER_RENAME_INTO.
const fs = require("node:fs/promises");
const { syncBuiltinESMExports } = require("node:module");
const { sep } = require("node:path");

const { rename } = fs;
fs.rename = async (from, to) => {
  await rename(from, to);
  if (to.split(sep).includes(process.env.DIE_AFTER_RENAME_INTO)) process.kill(process.pid, "SIGKILL");
};
syncBuiltinESMExports();
