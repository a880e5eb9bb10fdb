import { join } from "node:path";
import { expect } from "vitest";
import { deliver } from "@/lib/delivery/deliver";
import { listDeliveries } from "@/lib/delivery/deliveries";
import { openDownstream } from "./downstream";
import { actor } from "./site";

export const CRASH_POINTS = ["commit", "before publish", "after publish"] as const;

/** Runs `action` while every insert into the SQLite table `table` fails with the message "crash". */
export async function runWithFailingInsert(workspace, table, action) {
  workspace.sqlite.exec(`CREATE TEMP TRIGGER crash AFTER INSERT ON ${table} BEGIN SELECT RAISE(ABORT, 'crash'); END`);
  try {
    return await action();
  } finally {
    workspace.sqlite.exec("DROP TRIGGER crash");
  }
}

/**
 * A downstream table of `dataset` that knows only the deliveries. Loading fails on a gap in their numbers, on a
 * retraction of a `_run` and `_row` that the table lacks, and on a row whose `_run` and `_row` it already has.
 */
export async function createLoader(workspace, columns = ["id", "q", "note", "extra"], dataset = "d") {
  const { folder: outputDirectory, publish, read } = await openDownstream(workspace);
  const table = new Map<string, string>();
  let loadedNumber = 0;

  async function loadDelivery(delivery, changes) {
    expect(delivery.delivery).toBe(++loadedNumber);
    const readPart = (part) => read(join(outputDirectory, delivery.files[part].path));
    const [retractions, rows] = [await readPart("retractions"), await readPart("rows")];
    expect([rows.length, retractions.length]).toEqual([delivery.count - delivery.erased, delivery.retracted]);
    for (const { _run, _row } of retractions) {
      const key = `${_run}:${_row}`;
      expect(table.has(key), `retracted row ${key} is downstream`).toBe(true);
      changes.retracted.push(table.get(key));
      table.delete(key);
    }
    for (const row of rows) {
      const key = `${row._run}:${row._row}`;
      expect(table.has(key), `delivered row ${key} is already downstream`).toBe(false);
      table.set(key, columns.map((column) => row[column] ?? "").join());
      changes.inserted.push(table.get(key));
    }
  }

  function requestDelivery(crashPoint?) {
    return deliver(workspace, { dataset, actor }, async ({ delivery }) => {
      if (crashPoint === "before publish") throw new Error("crash");
      if (delivery) await publish(delivery);
      if (crashPoint === "after publish") throw new Error("crash");
    });
  }

  return {
    listRows: () => [...table.values()].sort(),
    /** Loads the deliveries that were made before this loader existed. */
    async loadStored() {
      for (const delivery of listDeliveries(workspace, dataset)) {
        await publish(delivery);
        await loadDelivery(delivery, { inserted: [], retracted: [] });
      }
    },
    /** Loads deliveries until nothing is owed. Returns the values of the rows that they inserted and retracted. */
    async loadAll() {
      const changes = { inserted: [] as string[], retracted: [] as string[] };
      for (let hasMore = true; hasMore; ) {
        const { delivery, more } = await requestDelivery();
        if (delivery) await loadDelivery(delivery, changes);
        hasMore = more;
      }
      return changes;
    },
    /** Requests a delivery that fails at `crashPoint`. Only one that was committed earlier can survive a failing commit. */
    async crashDelivery(crashPoint) {
      const request =
        crashPoint === "commit"
          ? runWithFailingInsert(workspace, "deliveries", requestDelivery)
          : requestDelivery(crashPoint);
      const offer = await request.catch((error) => void expect(error.message).toBe("crash"));
      if (offer?.delivery) await loadDelivery(offer.delivery, { inserted: [], retracted: [] });
    },
  };
}
