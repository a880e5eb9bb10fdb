import { readdirSync } from "node:fs";
import { Command } from "commander";
import { expect, test } from "vitest";
import { markdownTable } from "@/test/markdown";
import { grouped } from "./command-groups";

const COMMON = ["--workspace", "--actor", "--json"];

const INTRODUCTION = `# Command line

Made from the code: \`npm run docs\` writes it again.

Every command takes \`--workspace DIR\` (else \`LAZARET_WORKSPACE\`, else \`./.lazaret\`), \`--json\` for the result alone, and
\`--actor NAME\` for the log (else the system user). An error is a sentence on standard error.

| Exit status | Meaning |
| --- | --- |
| 0 | Done. Accepted rows may go on, also when some are quarantined. |
| 1 | The run is blocked, a decision or an export was refused, or verification failed. |
| 2 | It could not run: a bad contract, an unreadable or ambiguous file, an unknown id, or wrong usage. |

\`check --out DIR\` writes the run as it was found, without later decisions; [deliveries and exports](pipelines.md) have those.
After a blocked run or an error, no \`clean.parquet\` is left in that folder. Each file is in the order of the rows, and has their numbers
(\`_row\`, or \`row\` for a failure) as 32-bit integers, or 64 past two billion rows. A killed check may leave a hidden
\`.lazaret-pending-…\` there, which the next removes.

\`report\`, \`failures\`, \`causes\`, \`suggest\` and \`log\` take a dataset's name for its newest run. \`check\` and \`draft\` read
standard input as \`-\`.`;

function rowsOf(command, path) {
  if (command.commands.length > 0) return command.commands.flatMap((inner) => rowsOf(inner, `${path} ${inner.name()}`));
  const usage = command.registeredArguments.map((one) => {
    const name = `${one.name().toUpperCase()}${one.variadic ? "..." : ""}`;
    return one.required ? name : `[${name}]`;
  });
  const options = command.options
    .filter(({ long }) => !COMMON.includes(long))
    .map(({ flags, description }) => `\`${flags}\` ${description}`);
  return [
    [
      `\`${[path, ...usage].join(" ")}\``,
      command.description().replace(/^./, (first) => first.toUpperCase()),
      options.join("<br>"),
    ],
  ];
}

test("the command line's reference page is what the code says", async () => {
  const sections = [INTRODUCTION];
  for (const [heading, names] of grouped(readdirSync("cli/commands").map((file) => file.replace(/\.ts$/, "")))) {
    const rows = [];
    for (const name of names) {
      const command = new Command(name);
      (await import(`./commands/${name}.ts`)).default(command);
      rows.push(...rowsOf(command, name));
    }
    sections.push(`## ${heading}`, markdownTable(["Command", "Does", "Options"], rows));
  }
  await expect(`${sections.join("\n\n")}\n`).toMatchFileSnapshot("../docs/cli.md");
});
