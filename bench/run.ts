import { availableParallelism, cpus, totalmem } from "node:os";
import { browser, pages } from "./browser";
import { checks, large, small } from "./checks";
import { feed } from "./feed";
import { history } from "./history";
import { inFolder, type Section } from "./measure";
import { review } from "./review";
import { commands, formats, shapes } from "./shapes";
import { spellings } from "./spellings";

const SECTIONS: Record<string, Section> = {
  checks,
  small,
  review,
  history,
  feed,
  browser,
  pages,
  formats,
  spellings,
  shapes,
  commands,
  large,
};

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
for (const name of asked) {
  const section = SECTIONS[name];
  if (!section) throw new Error(`The sections are ${Object.keys(SECTIONS).join(", ")}.`);
  await inFolder(async (folder) => {
    let isHead = true;
    for await (const line of section(folder)) {
      console.log(`${isHead ? "\n" : ""}| ${line.join(" | ")} |`);
      if (isHead) console.log(`|${" --- |".repeat(line.length)}`);
      isHead = false;
    }
  });
}
