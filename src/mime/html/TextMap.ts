/**
 * Where in an HTML document the words of its text stand. A map is a twentieth of the size of that text, and gives it
 * back exactly with no parse. Whatever does not stand in the HTML as it is shown is held in the map itself.
 */
import { decodeHTML } from "entities/decode";
import { collapsed } from "./Lines.ts";

/** A stretch of the HTML that is likely to be one line, or one cell, of the text. */
export interface Span {
  readonly start: number;
  end: number;
}

/** Shorter HTML is parsed about as soon as its map is fetched. */
const SHORTEST_HTML = 2_000;
/** Past any of these, a map would cost too much to make or to keep. */
const LONGEST_HTML = 1_000_000;
export const MOST_SPANS = 1_000;
const MOST_BYTES = 4_000;
/** A span whose words do not follow within so many characters is passed over. */
const NEARBY = 2_000;

/** What usually stands between two spans. Any other text is spelled out. */
const JOINTS = ["", " ", "\n", "\n\n", " | ", "\n- ", "\n> "];
const SPELLED = JOINTS.length;
const KINDS = SPELLED + 1;

const wordsIn = (html: string, start: number, end: number): string => {
  const text = html.slice(start, end).replace(/<[^<>]*>/g, "");
  return collapsed((text.includes("&") ? decodeHTML(text) : text).trim());
};

/**
 * A map is the length of the HTML and then a run of steps. A step is the distance from the last span, the span's length
 * with the kind of joint before it, and for a joint that is spelled out, its length and characters. Each is a varint.
 */
export const textMapOf = (html: string, text: string, spans: ReadonlyArray<Span>): Uint8Array | undefined => {
  if (html.length < SHORTEST_HTML || html.length > LONGEST_HTML) return undefined;
  if (text === "" || spans.length >= MOST_SPANS) return undefined;
  const bytes: Array<number> = [];
  const write = (value: number): void => {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) bytes.push(0x80 | (rest & 0x7f));
    bytes.push(rest);
  };
  const writeStep = (joint: string, distance: number, length: number): void => {
    const kind = JOINTS.includes(joint) ? JOINTS.indexOf(joint) : SPELLED;
    write(distance);
    write(length * KINDS + kind);
    if (kind !== SPELLED) return;
    write(joint.length);
    for (let at = 0; at < joint.length && bytes.length <= MOST_BYTES; at++) write(joint.charCodeAt(at));
  };

  write(html.length);
  let inHtml = 0;
  let inText = 0;
  for (const { start, end } of spans) {
    const words = wordsIn(html, start, end);
    const found = text.slice(inText, inText + NEARBY + words.length).indexOf(words);
    if (found < 0) continue;
    writeStep(text.slice(inText, inText + found), start - inHtml, end - start);
    inHtml = end;
    inText += found + words.length;
  }
  if (inText < text.length) writeStep(text.slice(inText), 0, 0);
  return bytes.length > MOST_BYTES ? undefined : Uint8Array.from(bytes);
};

/** Stops soon after `maxChars`. Undefined when the map was made for other HTML. */
export const textByMap = (html: string, map: Uint8Array, maxChars: number): string | undefined => {
  let at = 0;
  const read = (): number => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) value |= ((byte = map[at++] ?? 0) & 0x7f) << shift;
    return value;
  };
  const readSpelled = () => String.fromCharCode(...Array.from({ length: read() }, read));

  if (read() !== html.length) return undefined;
  let text = "";
  for (let end = 0; at < map.length && text.length <= maxChars;) {
    const start = end + read();
    const step = read();
    end = start + Math.floor(step / KINDS);
    text += (JOINTS[step % KINDS] ?? readSpelled()) + wordsIn(html, start, end);
  }
  return text;
};
