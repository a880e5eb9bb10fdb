import { text } from "node:stream/consumers";
import { Argument, type Command, Option } from "commander";
import { z } from "zod";
import { SEVERITIES } from "@/lib/contract/vocabulary";
import { CHANNEL_KINDS, type Channel, routingText, troubleText } from "@/lib/incident/alerts/channel-schema";
import { addChannel, listChannels, removeChannel } from "@/lib/incident/alerts/channels";
import { retryChannel, sendTest } from "@/lib/incident/alerts/send";
import { counted } from "@/lib/words";
import { action, repeated } from "../command";
import { REFUSED } from "../exit";
import { table } from "../output";
import { printable } from "../printable";

const optional = z.string().optional();
const addOptions = z.object({
  dataset: z.array(z.string()).default([]),
  minSeverity: z.enum(SEVERITIES).default("low"),
  name: optional,
  secret: optional,
  smtp: optional,
  from: optional,
  url: optional,
});
const none = z.object({});

function defineAdd(command: Command): void {
  command
    .description("add a channel for alerts")
    .addArgument(new Argument("<kind>").choices(CHANNEL_KINDS))
    .argument("<target>", "a URL, e-mail addresses, or PagerDuty's integration key; - reads it from standard input")
    .option("--dataset <name>", "only this dataset's alerts; repeat for more", repeated)
    .addOption(new Option("--min-severity <severity>", "only alerts at least this grave").choices(SEVERITIES))
    .option("--name <name>", "what to call it")
    .option("--secret <secret>", "webhook: the signing secret (default: $LAZARET_WEBHOOK_SECRET, else a new one)")
    .option("--smtp <url>", "email: smtp://USER:PASSWORD@HOST:PORT or smtps://… (default: $LAZARET_SMTP_URL)")
    .option(
      "--from <address>",
      "email: the sender (default: the SMTP user if that is an address, else the first recipient)",
    )
    .option("--url <url>", "pagerduty: the Events API's address, if not the US one");
  action(command, addOptions, async ({ args: [named, typed = ""], options, workspace, actor, print }) => {
    const kind = z.enum(CHANNEL_KINDS).parse(named);
    const { dataset: datasets, minSeverity: min_severity, ...settings } = options;
    if (kind === "webhook") settings.secret ??= process.env.LAZARET_WEBHOOK_SECRET;
    if (kind === "email") settings.smtp ??= process.env.LAZARET_SMTP_URL;
    const target = typed === "-" ? await text(process.stdin) : typed;
    const added = addChannel(workspace, { ...settings, kind, target, datasets, min_severity }, actor);
    print(added, () =>
      [
        printable(`Added ${added.channel}, for ${routingText(added)}.`),
        ...(added.secret ? [`Its signing secret, which is not shown again: ${added.secret}`] : []),
        `Try it: lazaret channel test ${added.channel}`,
      ].join("\n"),
    );
  });
}

function stateText({ waiting, failed, error, last_sent_at }: Channel): string {
  if (error !== null)
    return waiting + failed === 0 ? error : `${counted(waiting + failed, "alert")} not sent. ${error}`;
  if (waiting > 0) return `${counted(waiting, "alert")} waiting`;
  return last_sent_at === null ? "nothing sent yet" : `last sent ${last_sent_at}`;
}

export default function define(command: Command): void {
  command.description("add, list, test and remove the channels that alerts go to");
  defineAdd(command.command("add"));
  const onOne = (name: string, description: string): Command =>
    command.command(name).description(description).argument("<channel>");

  action(
    command.command("list").description("list the channels, without their secrets"),
    none,
    ({ workspace, print }) => {
      const channels = listChannels(workspace);
      const rows = channels.map((one) => [one.channel, one.kind, one.label, routingText(one), stateText(one)]);
      print(channels, () =>
        rows.length > 0
          ? table(["Channel", "Kind", "Name", "Gets", "State"], rows)
          : "No channels: alerts reach nobody.",
      );
    },
  );
  action(onOne("test", "send a test alert"), none, async ({ args: [id = ""], workspace, actor, print }) => {
    print(await sendTest(workspace, id, actor), () => "The test was taken.");
  });
  action(onOne("retry", "send again the alerts that failed"), none, async ({ args: [id = ""], workspace, print }) => {
    const channel = await retryChannel(workspace, id);
    print(channel, () => (channel.error === null ? "No alert is failing." : printable(troubleText(channel))));
    if (channel.error !== null) process.exitCode = REFUSED;
  });
  action(
    onOne("remove", "remove a channel, with its secrets"),
    none,
    ({ args: [id = ""], workspace, actor, print }) => {
      print(removeChannel(workspace, id, actor), () => `Removed ${id}.`);
    },
  );
}
