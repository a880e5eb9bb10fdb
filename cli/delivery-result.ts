import type { Manifest } from "@/lib/delivery/delivery-schema";
import type { DeliveryFiles } from "@/lib/delivery/publish-delivery";

export interface DeliveryResult {
  delivery: number | null;
  count: number;
  retracted: number;
  file: string | null;
  retractions: string | null;
  manifest: string | null;
  reset?: true;
  tables?: Manifest["tables"];
}

export const deliveryResult = (delivery: Manifest | null, files: Partial<DeliveryFiles> | null): DeliveryResult => ({
  delivery: delivery?.delivery ?? null,
  count: delivery?.count ?? 0,
  retracted: delivery?.retracted ?? 0,
  file: files?.rows ?? null,
  retractions: files?.retractions ?? null,
  manifest: files?.manifest ?? null,
  reset: delivery?.reset || undefined,
  tables: delivery?.tables,
});
