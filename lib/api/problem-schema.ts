import { z } from "zod";
import { PROBLEM_KINDS, type Problem } from "./problem";

/** For the OpenAPI document. It stands apart so that the browser loads no zod to read an error. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string().describe("A sentence that names the cause."),
  fault: z.enum(PROBLEM_KINDS),
  details: z.record(z.string(), z.unknown()).describe("What a program can use, such as the two readings of a file."),
}) satisfies z.ZodType<Problem>;
