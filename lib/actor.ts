import { z } from "zod";

/** Who did something, and through which door. */
export const actorSchema = z.object({
  name: z.string().trim().min(1, "An actor needs a name.").max(200),
  via: z.enum(["cli", "browser", "api", "rule", "server"]),
});
export type Actor = z.infer<typeof actorSchema>;

/** The actor of what follows from a run, a decision or the clock. */
export const LAZARET: Actor = { name: "Lazaret", via: "server" };
