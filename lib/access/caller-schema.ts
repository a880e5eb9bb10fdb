import { z } from "zod";
import { type Caller, ROLES } from "./caller";

/** Apart from its type, so that the browser loads no zod for a role. */
export const callerSchema = z.object({
  id: z.string(),
  name: z.string().describe("The name that the log shows."),
  named: z.boolean().describe("False until the browser has been asked for the name to log."),
  role: z.enum(ROLES),
  via: z.enum(["browser", "api"]),
}) satisfies z.ZodType<Caller>;
