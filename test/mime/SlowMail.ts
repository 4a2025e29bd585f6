/** Small messages that cost far more work than their size. */
import { multipart, part } from "./Mail.ts";

const rules = (count: number) =>
  `<style>${Array.from({ length: count }, (_, n) => `x${n} i{display:none}`).join("")}</style>`;

/** Each part is within what one part may cost. */
export const manySlowParts = (): Buffer =>
  multipart("mixed", Array(990).fill(part("text/html", rules(300) + "<b>".repeat(300) + "<i></i>".repeat(300))));

/** 5 MB. */
export const manyRules = (): Buffer =>
  part("text/html", `${rules(100_000).replaceAll(" i{", " .one.two > .three .four.five i{")}<p>Hello</p>`);
