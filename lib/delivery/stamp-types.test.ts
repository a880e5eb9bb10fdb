import { join } from "node:path";
import { expect, test } from "vitest";
import { openDownstream } from "@/test/downstream";
import { createFeed, KEYED_CONTRACT } from "@/test/feed";

test("`_decision` is VARCHAR in deliveries of runs with and without decisions", async () => {
  const feed = await createFeed(KEYED_CONTRACT);
  const { take, read, folder: outputDirectory } = await openDownstream(feed.workspace);
  await feed.checkRows("a,1");
  const { delivery } = await take();
  const types = await read(join(outputDirectory, delivery.files.rows.path), "typeof(_decision) AS type");
  expect(types).toEqual([{ type: "VARCHAR" }]);

  await feed.checkRows("b,1 x,0");
  const { run } = await feed.checkRows("c,0");
  const { decision } = await feed.decide("release", run, [1]);
  expect((await take()).rows.map((row) => row._decision)).toEqual([null, decision]);
});
