import { Socket } from "node:net";
import { createTransport, type SendMailOptions } from "nodemailer";
import { isLoopback } from "@/lib/loopback";
import { listed } from "@/lib/words";
import type { Alert } from "../alert-schema";
import type { Failure } from "../outbox";
import type { Target } from "../targets";
import { checkLinesOf, cut, factsOf, headlineOf, linksOf, oneLine } from "../wording";

const LONGEST_SUBJECT = 200;

const STAGES: Record<string, string> = {
  EAUTH: "did not accept the user and password",
  EENVELOPE: "did not accept the sender or the recipients",
  EMESSAGE: "did not accept the message",
  ETLS: "did not start TLS",
};

/** Plain text, in which nobody's words can be markup. */
function mailOf({ from, to }: Target<"email">, alert: Alert): SendMailOptions {
  const domain = from.split("@")[1];
  const links = linksOf(alert).map(({ text, href }) => `${text}:\n${href}`);
  const paragraphs = [
    oneLine(alert.summary),
    links[0],
    factsOf(alert).join("\n"),
    checkLinesOf(alert).join("\n"),
    ...links.slice(1),
  ];
  return {
    from: { name: "Lazaret", address: from },
    to,
    subject: cut(`[Lazaret] ${headlineOf(alert)}`, LONGEST_SUBJECT),
    messageId: `<${alert.id}@${domain}>`,
    references: `<${alert.thread}@${domain}>`,
    // RFC 3834: no out-of-office reply to this.
    headers: { "Auto-Submitted": "auto-generated" },
    text: `${paragraphs.filter(Boolean).join("\n\n")}\n`,
  };
}

export async function sendEmail(
  target: Target<"email">,
  alert: Alert,
  deadline: AbortSignal,
  owed: string[] | undefined,
): Promise<Failure | undefined> {
  const server = new URL(target.smtp);
  // RFC 8314: port 465 speaks TLS from the first byte.
  const secure = server.protocol === "smtps:" || server.port === "465";
  const isLocalRelay = !secure && isLoopback(server.hostname);
  const auth = server.username
    ? { user: decodeURIComponent(server.username), pass: decodeURIComponent(server.password) }
    : undefined;
  // Our own socket, because nodemailer's timeouts are each for one silence, and the deadline is for the whole.
  const socket = new Socket().on("error", () => {});
  const hangUp = (): unknown => socket.destroy(new Error("deadline"));
  deadline.addEventListener("abort", hangUp);
  const transport = createTransport({
    host: server.hostname.replace(/^\[|\]$/g, ""),
    port: Number(server.port) || (secure ? 465 : 587),
    secure,
    auth,
    socket,
    // A password never crosses a network in the clear. A relay on this machine seldom has a certificate that holds.
    requireTLS: auth !== undefined && !isLocalRelay,
    tls: { rejectUnauthorized: !isLocalRelay },
  });
  try {
    const envelope = { from: target.from, to: owed ?? target.to };
    const { rejected, rejectedErrors = [] } = await transport.sendMail({ ...mailOf(target, alert), envelope });
    if (rejected.length === 0) return undefined;
    return {
      error: `The mail server took it, but not for ${listed(rejected.map(String))}.`,
      // A 4xx, such as greylisting's, asks for another try.
      final: rejectedErrors.every(({ responseCode = 0 }) => responseCode >= 500),
      owed: rejected.map(String),
    };
  } catch (error) {
    return deadline.aborted ? { error: "The mail server did not answer in time." } : failureOf(error);
  } finally {
    deadline.removeEventListener("abort", hangUp);
    socket.destroy();
  }
}

function failureOf(error: unknown): Failure {
  const { code = "", responseCode, message } = error as Error & { code?: string; responseCode?: number };
  // Without a reply from the server the words are Node's own, such as a certificate's fault, and hold no secret.
  if (responseCode === undefined)
    return { error: `The mail server could not be reached (${cut(oneLine(message), 120)}).` };
  return {
    error: `The mail server ${STAGES[code] ?? "turned it down"} (${responseCode}).`,
    final: responseCode >= 500,
  };
}
