import { z } from "zod";
import type { ShapeOf } from "@/lib/zod-shape";
import type { Address } from "./address";

/** An `Address` in a run's ledger entry or in a setting. It must accept what every released version wrote. */
export const storedAddressSchema: z.ZodType<Address> = z.object({
  system: z.enum(["postgres", "trino"]),
  user: z.string(),
  host: z.string(),
  port: z.int(),
  database: z.string(),
  options: z.record(z.string(), z.string()),
} satisfies ShapeOf<Address>);
