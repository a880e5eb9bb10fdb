import { z } from "zod";
import { defineMessage } from "../failure-message";
import { rowKind } from "../kind";

/** ISO 3166-1 alpha-2: each first letter, with the second letters that are assigned. */
const COUNTRIES =
  "A[DEFGILMOQRSTUWXZ]|B[ABDEFGHIJLMNOQRSTVWYZ]|C[ACDFGHIKLMNORUVWXYZ]|D[EJKMOZ]|E[CEGHRST]|F[IJKMOR]|" +
  "G[ABDEFGHILMNPQRSTUWY]|H[KMNRTU]|I[DELMNOQRST]|J[EMOP]|K[EGHIMNPRWYZ]|L[ABCIKRSTUVY]|M[ACDEFGHKLMNOPQRSTUVWXYZ]|" +
  "N[ACEFGILOPRUZ]|OM|P[AEFGHKLMNRSTWY]|QA|R[EOSUW]|S[ABCDEGHIJKLMNORSTVXYZ]|T[CDFGHJKLMNORTVWZ]|U[AGMSYZ]|" +
  "V[ACEGINU]|W[FS]|Y[ET]|Z[AMW]";
const OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
const LABEL = "[\\pL\\pN]([\\pL\\pN-]*[\\pL\\pN])?";
const WORD = "[\\pL\\pN!#$%&'*+/=?^_`{|}~-]+";

const LOOKS = {
  email: { noun: "an e-mail address", pattern: () => `${WORD}(\\.${WORD})*@(${LABEL}\\.)+${LABEL}` },
  url: {
    noun: "a URL",
    pattern: () =>
      `(?i:https?|ftp)://([^\\s/@]+@)?(${LABEL}(\\.${LABEL})*|\\[[0-9A-Fa-f:.]+\\])(:[0-9]{1,5})?([/?#]\\S*)?`,
  },
  uuid: { noun: "a UUID", pattern: () => "[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}" },
  ipv4: { noun: "an IPv4 address", pattern: () => `${OCTET}(\\.${OCTET}){3}` },
  country: { noun: "a two-letter country code (ISO 3166)", pattern: () => COUNTRIES },
  currency: { noun: "a currency code (ISO 4217)", pattern: () => Intl.supportedValuesOf("currency").join("|") },
};

export const looksLike = rowKind({
  name: "looks_like",
  dimension: "validity",
  argument: z.enum(["email", "url", "uuid", "ipv4", "country", "currency"]).describe("A well-known form of text."),
  column: "needed",
  types: ["string"],
  rule: ({ column, argument }) => `${column} is ${LOOKS[argument].noun}.`,
  sql({ argument }, scope) {
    const cell = scope.cell();
    const { noun, pattern } = LOOKS[argument];
    return {
      fails: `NOT ${scope.dialect.matches(cell.value, pattern())}`,
      messages: [defineMessage("looks_like")`${cell} is not ${noun}`],
    };
  },
  guidance: {
    meaning: "The value is not a well-formed address or code of the expected sort.",
    why: "Whatever uses it later, to send, link or convert, will fail on it.",
    release: "When you have confirmed that the unusual value works.",
    fix: "When only spaces or case are wrong, or the source has the right value.",
    reject: "When it is filler typed to get past a form.",
  },
});
