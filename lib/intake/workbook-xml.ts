import { SaxesParser } from "saxes";
import { checkSize } from "./limits";

/** Names come without their namespace prefix, which writers choose freely. */
export interface XmlHandlers {
  open?: (name: string, attributes: Record<string, string>) => void;
  text?: (text: string) => void;
  close?: (name: string) => void;
  /** Asked between chunks: true ends the reading early. */
  done?: () => boolean;
  /**
   * For the element that makes up the bulk of a part. Whenever the parser has just closed one, `take` may read more
   * of them from `at` by itself, and says where it stopped. The parser goes on from there.
   */
  shortcut?: { element: string; take(xml: string, at: number): number };
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** For shortcuts: a character that stands for itself in XML text. */
export const PLAIN = "[^<&\\0-\\x08\\x0b-\\x1f]";
/** For shortcuts: a text element, with its content as a group. */
export const PLAIN_TEXT = `<t(?: xml:space="preserve")?>(${PLAIN}*)</t>`;

export function xmlParser(handlers: XmlHandlers, fileName: string): { write(xml: string): void; close(): void } {
  const { shortcut } = handlers;
  const parser = new SaxesParser({ position: false, xmlns: false });
  // Places in what the parser was given, which leaves out what the shortcut took.
  let [given, lastOpened, lastClosed] = [0, 0, -1];
  parser.on("opentag", (tag) => {
    lastOpened = parser.position;
    handlers.open?.(localName(tag.name), tag.attributes);
  });
  parser.on("closetag", (tag) => {
    if (tag.name === shortcut?.element) lastClosed = parser.position;
    handlers.close?.(localName(tag.name));
  });
  if (handlers.text) {
    parser.on("text", handlers.text);
    parser.on("cdata", handlers.text);
  }
  const endTag = `</${shortcut?.element}>`;
  return {
    write(xml) {
      for (let at = 0; at < xml.length; ) {
        if (shortcut && lastClosed === given) at = shortcut.take(xml, at);
        const found = shortcut ? xml.indexOf(endTag, at) : -1;
        const end = found < 0 ? xml.length : found + endTag.length;
        given += end - at;
        parser.write(xml.slice(at, end));
        at = end;
      }
      checkSize(`A cell of ${fileName}`, given - lastOpened, "rowBytes");
    },
    close: () => void parser.close(),
  };
}
