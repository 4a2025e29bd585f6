import fc from "fast-check";
import { expect, it } from "vitest";
import { readText, readTextStart } from "../../src/mime/Message.ts";
import { fromBytes } from "../../src/mime/MessageSource.ts";
import { multipart, part } from "./Mail.ts";

const ALL = 1_000_000;
const HEAD = `<style>.x{display:none}${" ".repeat(2_000)}</style><p>Start</p>`;
const htmlPart = (html: string) => part("text/html; charset=utf-8", HEAD + html);

const PIECES = [
  ..."<p> </p> <b> </b> <br> <table><tr><td> <td> </table> <ol><li> <li> </ol> <blockquote> </blockquote>".split(" "),
  ..."<pre> </pre> <s> </s> <sup> </sup> </div> <script> </script> <xmp> <!-- --> < > &amp; &nbsp; &#x53d1; &am p;".split(
    " ",
  ),
  ..."word 发票 😀 900 \u200b \u3000".split(" "),
  " ",
  "\n  ",
  '<div class="x">',
  '<img alt="a > secret <b>">',
  "<font face=wingdings>",
];

it("gives by a map exactly the text that a parse gives, and any start of it", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }),
      fc.nat(80),
      async (pieces, most) => {
        const source = fromBytes(htmlPart(pieces.join("")));
        const { text, textMap } = await readTextStart(source, ALL);
        expect(textMap).toBeDefined();
        expect(await readText({ ...source, textMap }, ALL)).toBe(text);
        expect(await readText({ ...source, textMap }, most)).toBe(await readText(source, most));
      },
    ),
    { seed: 1, numRuns: 300 },
  ));

it("holds the places of the words, and not the words", async () => {
  const row = "<tr><td>One <b>long</b>\n line &amp; more of the same kind</td><td>发票已经寄出</td>";
  const { text, textMap } = await readTextStart(fromBytes(htmlPart(`<table>${row.repeat(100)}`)), ALL);
  expect(textMap?.length).toBeLessThan(text.length / 7);
});

it("is not used for other HTML, where it could show what is hidden", async () => {
  const [shown, hidden] = [htmlPart('<p class="y">offer</p>'), htmlPart('<p class="x">trick</p>')];
  const both = fromBytes(multipart("mixed", [shown, hidden]));
  const { textMap } = await readTextStart(both, ALL);
  expect(await readText({ ...both, textMap }, ALL)).toBe("Start\n\noffer\n\nStart");
  expect(await readText({ ...fromBytes(htmlPart('<p class="x">tricks</p>')), textMap }, ALL)).toBe("Start");
});
