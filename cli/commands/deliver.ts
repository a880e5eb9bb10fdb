import type { Command } from "commander";
import { z } from "zod";
import { deliver } from "@/lib/delivery/deliver";
import { storedPath } from "@/lib/delivery/deliveries";
import { deliveryIdSchema, type Offer } from "@/lib/delivery/delivery-schema";
import { type DeliveryFiles, publishDelivery } from "@/lib/delivery/publish-delivery";
import { resumeDeliveries } from "@/lib/delivery/resume-deliveries";
import { invalid } from "@/lib/errors";
import { counted } from "@/lib/words";
import { action, type Context } from "../command";
import { deliveryResult } from "../delivery-result";
import { printable } from "../printable";
import { deliverRemotely, type HandOver } from "../remote/deliver";
import { withServerOption } from "../remote/server-option";

const optionsSchema = z.object({
  to: z.string().min(1, "Name a folder.").optional(),
  table: z.string().optional(),
  id: deliveryIdSchema.optional(),
  lastLoaded: z
    .string()
    .regex(/^\d{1,9}$/, "Expected the number of a delivery, or 0.")
    .transform(Number)
    .optional(),
  server: z.string().optional(),
});

export default function define(command: Command): void {
  withServerOption(command)
    .description("hand downstream the accepted rows that it does not hold yet, and retractions")
    .argument("<dataset>")
    .option("--to <dir>", "the folder to write the delivery into")
    .option("--table <name>", "for rows checked on Trino: the SCHEMA.TABLE there to add them to")
    .option("--id <token>", "the same id gives the same delivery again, for a task that is retried")
    .option("--last-loaded <number>", "after a restore: the last delivery that downstream loaded, or 0 for none");
  action(command, optionsSchema, async (context) => {
    const { to = "", table, id, lastLoaded, server } = context.options;
    if ((to === "") === (table === undefined)) throw invalid("Give either --to, or --table for rows checked on Trino.");
    const request = { dataset: context.args[0] ?? "", id, table };
    const handOver: HandOver = async (offer, pathOf) => {
      const { delivery } = offer;
      await announce(
        context,
        offer,
        delivery?.files ? await publishDelivery(delivery, (part) => pathOf(delivery, part), to) : null,
      );
    };
    if (server !== undefined) return deliverRemotely(server, { ...request, lastLoaded }, handOver);
    const { workspace, actor } = context;
    if (lastLoaded !== undefined) await resumeDeliveries(workspace, request.dataset, lastLoaded, actor);
    await deliver(workspace, { ...request, actor }, (offer) =>
      handOver(offer, (delivery, part) => storedPath(workspace, delivery, part)),
    );
  });
}

/** Resolves once the caller can read the answer: only then does the delivery count as received. */
function announce({ print }: Context<unknown>, { delivery, more }: Offer, files: DeliveryFiles | null): Promise<void> {
  print({ ...deliveryResult(delivery, files), more }, () => {
    const place = files ?? delivery?.tables;
    if (!delivery || !place) return "Nothing is new.";
    return [
      `Delivery ${delivery.delivery}: ${counted(delivery.count, "row")} in ${printable(place.rows)}`,
      delivery.reset && `This is a reset. First remove every row but those listed in ${printable(place.retractions)}`,
      !delivery.reset &&
        delivery.retracted > 0 &&
        `Apply first: ${counted(delivery.retracted, "retraction")} in ${printable(place.retractions)}`,
      delivery.erased > 0 && `A purge has since erased ${counted(delivery.erased, "row")} of it.`,
      more && "More is waiting, behind this delivery or a change of schema. Run deliver again.",
    ]
      .filter(Boolean)
      .join("\n");
  });
  return new Promise((resolve, reject) => process.stdout.write("", (error) => (error ? reject(error) : resolve())));
}
