// Runs the commonest commands on the example, and saves the code that V8 compiled for them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// The builder's own settings could send these commands to a server.
for (const name of Object.keys(process.env)) if (name.startsWith("LAZARET_")) delete process.env[name];
const { default: launcher } = await import("../dist/launch.js");

const folder = mkdtempSync(join(tmpdir(), "lazaret-build-"));
const example = "examples/kiosko/orders_2026-08-14.csv --contract examples/kiosko/contract.yaml";
for (const words of [
  [...`check ${example} --at 2026-08-16T10:25:00Z --out`.split(" "), join(folder, "rows")],
  ["suggest", "orders"],
  ["deliver", "orders", "--to", join(folder, "deliveries")],
]) {
  await launcher.run("lazaret", [...words, "--workspace", join(folder, "workspace")]);
}
launcher.saveCodeCache();
rmSync(folder, { recursive: true });
