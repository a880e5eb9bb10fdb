import { callerSchema } from "@/lib/access/caller-schema";
import { endpoint } from "@/lib/api/endpoint";

export const GET = endpoint({
  summary: "Who is asking",
  role: "viewer",
  response: callerSchema,
  handler: ({ caller }) => caller,
});

declare global {
  interface Api {
    "GET /me": typeof GET;
  }
}
