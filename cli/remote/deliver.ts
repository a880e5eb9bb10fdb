import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DELIVERY_PARTS,
  type Delivery,
  type DeliveryPart,
  deliverySchema,
  type Offer,
  offerSchema,
  restoreStateSchema,
} from "@/lib/delivery/delivery-schema";
import { invalid, messageOf } from "@/lib/errors";
import { withDownloadFolder } from "./download-folder";
import { Remote } from "./remote";

export type HandOver = (offer: Offer, pathOf: (delivery: Delivery, part: DeliveryPart) => string) => Promise<void>;

const RECEIPT_PAUSES = [1000, 4000];

/** The receipt goes last, so that whatever stops this sooner leaves the same delivery to the next caller. */
export async function deliverRemotely(
  server: string,
  { dataset, id, table, lastLoaded }: { dataset: string; id?: string; table?: string; lastLoaded?: number },
  handOver: HandOver,
): Promise<void> {
  const remote = new Remote(server);
  if (lastLoaded !== undefined)
    await remote.call(
      "POST /datasets/{dataset}/resume-deliveries",
      { params: { dataset }, json: { last_loaded: lastLoaded } },
      restoreStateSchema,
    );
  const offer = await remote.call(
    "POST /datasets/{dataset}/deliveries",
    { params: { dataset }, json: { id, table } },
    offerSchema,
  );
  // One to a table has arrived by now, and needs no receipt.
  const delivery = offer.delivery?.files ? offer.delivery.delivery : undefined;
  await withDownloadFolder(async (folder) => {
    if (delivery !== undefined) {
      for (const part of DELIVERY_PARTS) {
        await remote.download(
          "GET /datasets/{dataset}/deliveries/{delivery}/files/{part}",
          { params: { dataset, delivery, part } },
          join(folder, part),
        );
      }
    }
    await handOver(offer, (_, part) => join(folder, part));
  });
  if (delivery !== undefined) await sendReceipt(remote, { dataset, delivery });
}

async function sendReceipt(
  remote: Remote,
  params: { dataset: string; delivery: number },
  [pause, ...later] = RECEIPT_PAUSES,
): Promise<void> {
  try {
    await remote.call("POST /datasets/{dataset}/deliveries/{delivery}/receipt", { params }, deliverySchema);
  } catch (error) {
    if (pause !== undefined) return sleep(pause).then(() => sendReceipt(remote, params, later));
    throw invalid(
      `Delivery ${params.delivery} was written, and the server did not confirm its receipt. Load it once: the next call may or may not give it again. ${messageOf(error)}`,
    );
  }
}
