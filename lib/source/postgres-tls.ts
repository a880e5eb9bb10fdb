import { readFileSync } from "node:fs";
import type { ConnectionOptions } from "node:tls";
import { invalid, messageOf } from "@/lib/errors";
import { isLoopback } from "@/lib/loopback";
import type { Address } from "./address";

/**
 * libpq's modes, but for its default: `prefer` lets anyone on the way turn TLS off and ask for the password. Here a
 * table leaves its machine in the clear, or for a stranger, only if the address says so.
 */
export function tlsFor({ host, options }: Address): ConnectionOptions | false {
  const { PGSSLMODE, PGSSLROOTCERT } = process.env;
  const roots = options.sslrootcert || PGSSLROOTCERT;
  const asked = options.sslmode || PGSSLMODE || "prefer";
  const mode = ["allow", "prefer"].includes(asked) ? (isLoopback(host) ? "disable" : "verify-full") : asked;
  if (mode === "disable") return false;
  if (!["require", "verify-ca", "verify-full"].includes(mode))
    throw invalid("sslmode is disable, require, verify-ca or verify-full.");
  const ca = roots && roots !== "system" ? readRoots(roots) : undefined;
  if (mode === "verify-full" || roots === "system") return { ca, rejectUnauthorized: true };
  if (ca) return { ca, rejectUnauthorized: true, checkServerIdentity: () => undefined };
  if (mode === "require") return { rejectUnauthorized: false };
  throw invalid("sslmode=verify-ca needs sslrootcert, the file with the certificate of the server's authority.");
}

function readRoots(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw invalid(`The sslrootcert cannot be read: ${messageOf(error)}`);
  }
}

/** The way out of a connection that failed for its TLS, as sentences to append. */
export function tlsAdvice(cause: string): string {
  if (/does not support SSL/.test(cause)) return " If the network can be trusted, add ?sslmode=disable.";
  if (/no encryption|SSL off/.test(cause)) return " If it takes only TLS, add ?sslmode=verify-full.";
  return /certificate/.test(cause) ? " Name its authority's certificate with ?sslrootcert=FILE." : "";
}
