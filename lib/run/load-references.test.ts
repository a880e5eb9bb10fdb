import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withPin } from "@/lib/contract/edit-source";
import { twoReadingsSchema } from "@/lib/intake/two-readings";
import { openSite } from "@/test/site";

test("two readings of a reference are offered, and the chosen pin settles that reference", async () => {
  const site = openSite("references: { days: days.csv }\ncolumns: { day: { type: date, references: days.d } }", {
    "days.csv": "d\n03/04/2026\n",
  });
  const file = ["day", "2026-04-03"];
  const error = await site.check(file).catch((thrown) => thrown);
  expect(error.message).toContain("`columns: { d: { format: '%d/%m/%Y' } }` under the reference days");
  const [dayFirst] = twoReadingsSchema.parse(error.details).readings;
  site.write("contract.yaml", withPin(readFileSync(join(site.folder, "contract.yaml"), "utf8"), dayFirst.pin));
  expect((await site.check(file)).counts.clean).toBe(1);
});
