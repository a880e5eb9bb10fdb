import type { Command } from "commander";
import { z } from "zod";
import { listDeliveries, storedPath } from "@/lib/delivery/deliveries";
import type { DeliveryPart } from "@/lib/delivery/delivery-schema";
import { publishDelivery } from "@/lib/delivery/publish-delivery";
import { action } from "../command";
import { type DeliveryResult, deliveryResult } from "../delivery-result";
import { table } from "../output";

const optionsSchema = z.object({
  since: z
    .string()
    .regex(/^\d{1,15}$/, "Expected the number of a delivery.")
    .transform(Number)
    .optional(),
  to: z.string().min(1, "Name a folder.").optional(),
});

export default function define(command: Command): void {
  command
    .description("list a dataset's deliveries, oldest first, and write them again")
    .argument("<dataset>")
    .option("--since <number>", "only those after this delivery")
    .option("--to <dir>", "write them into this folder");
  action(command, optionsSchema, async ({ args: [dataset = ""], options: { since, to }, workspace, print }) => {
    const results: (DeliveryResult & { at: string; erased: number; received: boolean })[] = [];
    for (const delivery of listDeliveries(workspace, dataset, { since })) {
      const stored = (part: DeliveryPart): string => storedPath(workspace, delivery, part);
      const kept = delivery.files && { rows: stored("rows"), retractions: stored("retractions") };
      const files = to === undefined ? kept : await publishDelivery(delivery, stored, to);
      const { at, erased, received } = delivery;
      results.push({ ...deliveryResult(delivery, files), at, erased, received });
    }
    print(results, () => {
      const rows = results.map(({ delivery, at, count, retracted, erased, received, file, tables, reset }) => {
        const notes = [
          to && file,
          tables?.rows,
          reset && "reset",
          !received && "not received yet",
          erased > 0 && `${erased} erased by a purge`,
        ];
        return [delivery, at, count, retracted, notes.filter(Boolean).join("; ")];
      });
      return rows.length > 0 ? table(["Delivery", "Time", "Rows", "Retracted", ""], rows) : "No deliveries.";
    });
  });
}
