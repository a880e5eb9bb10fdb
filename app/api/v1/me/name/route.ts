import { z } from "zod";
import { LINK_HOLDER } from "@/lib/access/caller";
import { callerSchema } from "@/lib/access/caller-schema";
import { door } from "@/lib/access/door";
import { nameCookie } from "@/lib/access/link";
import { actorSchema } from "@/lib/actor";
import { endpoint } from "@/lib/api/endpoint";
import { refused } from "@/lib/errors";

export const PUT = endpoint({
  summary: "Set the name to log, while there are no accounts",
  role: "viewer",
  body: z.strictObject({ name: actorSchema.shape.name }),
  response: callerSchema,
  handler({ caller, body: { name } }) {
    if (caller.id !== LINK_HOLDER) throw refused("An account keeps the name that it was invited under.");
    return Response.json(
      { ...caller, name, named: true },
      { headers: { "set-cookie": nameCookie(door().site, name) } },
    );
  },
});

declare global {
  interface Api {
    "PUT /me/name": typeof PUT;
  }
}
