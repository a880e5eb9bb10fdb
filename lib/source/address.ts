import { invalid } from "@/lib/errors";
import { listed } from "@/lib/words";

/** Where a database is and whom to connect as. It never holds a password, so it may be stored and shown. */
export interface Address {
  system: "postgres" | "trino";
  user: string;
  host: string;
  port: number;
  /** Postgres's database, or Trino's catalog. */
  database: string;
  options: Record<string, string>;
}

const PREFIX = "LAZARET_SOURCE_";
const FORMS = "postgres://USER@HOST:PORT/DATABASE or trino://USER@HOST:PORT/CATALOG";
const SYSTEMS = {
  postgres: { port: 5432, password: "PGPASSWORD", options: ["sslmode", "sslrootcert", "row_security"] },
  trino: { port: 8080, password: "TRINO_PASSWORD", options: ["ssl", "work"] },
};

/** No sentence here quotes the URL: one that is mistyped may have a password anywhere in it. */
function parseUrl(text: string): { address: Address; password: string } {
  const url = URL.canParse(text) ? new URL(text) : null;
  const system = url?.protocol === "trino:" ? "trino" : /^postgres(ql)?:$/.test(url?.protocol ?? "") && "postgres";
  if (!url?.hostname || !url.username || !system || url.hash || !/^\/[^/@]+$/.test(url.pathname))
    throw invalid(`A source is written ${FORMS}.`);
  const { port, options: known } = SYSTEMS[system];
  const options = Object.fromEntries(url.searchParams);
  if (Object.keys(options).some((name) => !known.includes(name)))
    throw invalid(`A ${system} source takes no option but ${listed(known, "or")}.`);
  // As Trino's own clients have it, port 443 means TLS.
  if (system === "trino" && url.port === "443") options.ssl ??= "true";
  if (!["true", "false", undefined].includes(options.ssl)) throw invalid("A source's ssl is true or false.");
  if (!["on", "off", undefined].includes(options.row_security)) throw invalid("A source's row_security is on or off.");
  const [user = "", password = "", database = ""] = [url.username, url.password, url.pathname.slice(1)].map(decoded);
  const usualPort = options.ssl === "true" ? 443 : port;
  const host = url.hostname.toLowerCase();
  return { address: { system, user, host, port: Number(url.port) || usualPort, database, options }, password };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw invalid("A % in a source's URL is written %25.");
  }
}

/** The connections that whoever runs Lazaret has defined, as `LAZARET_SOURCE_NAME=URL`. */
export const connectionNames = (): string[] =>
  Object.keys(process.env)
    .filter((name) => name.startsWith(PREFIX) && name === name.toUpperCase() && process.env[name])
    .map((name) => name.slice(PREFIX.length).toLowerCase())
    .sort();

const urlOfConnection = (name: string): string => process.env[PREFIX + name.toUpperCase()] ?? "";

export function connectionAddress(name: string): Address {
  if (!connectionNames().includes(name.toLowerCase()))
    throw invalid(`There is no such connection. Define one in the environment, as ${PREFIX}NAME=${FORMS}.`);
  return parseUrl(urlOfConnection(name)).address;
}

/** `source` is a URL or a connection's name. */
export function addressOf(source: string): Address {
  if (/^\w+$/.test(source)) return connectionAddress(source);
  const { address, password } = parseUrl(source);
  if (password) {
    throw invalid(
      `Take the password out of the URL: a command line is seen by other users and kept in histories. Put it in ${passwordVariable(address)}.`,
    );
  }
  return address;
}

export const passwordVariable = ({ system }: Address): string => SYSTEMS[system].password;

/** That of a connection to the same server as the same user, else the system's usual variable. */
export function passwordFor(address: Address): string {
  const login = ({ system, user, host, port }: Address): string => JSON.stringify([system, user, host, port]);
  for (const name of connectionNames()) {
    try {
      const defined = parseUrl(urlOfConnection(name));
      if (defined.password && login(defined.address) === login(address)) return defined.password;
    } catch {
      // A mistyped connection is reported to whoever uses it.
    }
  }
  return process.env[passwordVariable(address)] ?? "";
}

/** The same for every user and option, so that a change of login continues the table's series of runs. */
export const placeOf = ({ system, host, port, database }: Address): string => `${system}://${host}:${port}/${database}`;
