/** LibreOffice saves varied documents in each format. Every word and number that it then exports must be in our text. */
import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect, it } from "vitest";
import { seeded } from "../../support/Fuzz.ts";
import { read } from "./Reading.ts";
import { UNSEEN, variedSheets, variedSlides, variedText } from "./VariedDocuments.ts";

const DOCUMENTS = Number(process.env["DOCUMENTS"] ?? 6);
const TEXT = "txt:Text (encoded):UTF8";
/** Every sheet, as shown. */
const CSV = "csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1";

/** Notes are numbered afresh in our text. */
const NOTE_MARKS = /‹\w*›/g;

const hasLibreOffice = spawnSync("soffice", ["--version"]).status === 0;

/** Words, whole numbers with their signs, single Chinese characters, and symbols. */
const tokensOf = (text: string): Array<string> =>
  text.match(/\p{sc=Han}|-?\d+(?:[.,]\d+)*|[[\p{L}\p{N}]--\p{sc=Han}]+|[[\p{S}%]--[~^\|]]/gv) ?? [];

/** Impress exports no plain text, so its pages are read from flat XML. */
const wordsOfPages = (xml: string): string =>
  (xml.match(/<draw:page [^]*?<\/draw:page>/g) ?? [])
    .flatMap(
      (page) =>
        page.replace(/<(presentation:notes|officeooo:annotation)[^]*?<\/\1>/g, "").match(/<text:p[ >].*?<\/text:p>/g) ??
        [],
    )
    .join("\n")
    .replace(/<text:s\/>/g, " ")
    .replace(/<[^>]*>/g, "")
    .replaceAll("&amp;", "&");

/** The first of `wanted` that does not follow the others in `found`, with those before it. */
const firstMissing = (wanted: ReadonlyArray<string>, found: ReadonlyArray<string>): string | undefined => {
  let at = 0;
  const index = wanted.findIndex((token) => (at = found.indexOf(token, at) + 1) === 0);
  return index < 0 ? undefined : wanted.slice(Math.max(0, index - 8), index + 1).join(" ");
};

describe.skipIf(!hasLibreOffice)("documents that LibreOffice makes", { timeout: 600_000 }, () => {
  const folder = hasLibreOffice ? mkdtempSync(join(tmpdir(), "documents-")) : "";
  afterAll(() => (process.env["KEEP_FILES"] ? console.log(folder) : rmSync(folder, { recursive: true })));
  const convert = (names: ReadonlyArray<string>, filter: string, into: string) =>
    promisify(execFile)(
      "soffice",
      [
        `-env:UserInstallation=file://${folder}/profile`,
        "--headless",
        "--convert-to",
        filter,
        "--outdir",
        into,
        ...names,
      ],
      { cwd: folder },
    );

  it.each([
    ...["docx", "doc", "rtf", "odt", "pdf"].map((format) => [format, "fodt", variedText, TEXT] as const),
    ...["xlsx", "xls", "ods"].map((format) => [format, "fods", variedSheets, CSV] as const),
    ...["pptx", "odp"].map((format) => [format, "fodp", variedSlides, "fodp"] as const),
  ])("%s", async (format, flat, make, filter) => {
    const documents = Array.from({ length: DOCUMENTS }, (_, seed) => ({
      name: `seed${seed + 100}`,
      ...make(seeded(seed + 100)),
    }));
    const named = (extension: string) => documents.map(({ name }) => `${name}.${extension}`);
    for (const { name, xml } of documents) writeFileSync(join(folder, `${name}.${flat}`), xml);
    await convert(named(flat), format, ".");
    // LibreOffice opens a PDF as a drawing, and counts the lists in its own RTF otherwise than it wrote them.
    await convert(named(format === "pdf" || format === "rtf" ? flat : format), filter, format);

    for (const { name, aside } of documents) {
      const exports = readdirSync(join(folder, format)).filter((file) => file.startsWith(name));
      const exported = exports
        .sort()
        .map((file) => readFileSync(join(folder, format, file), "utf8"))
        .join("\n");
      const theirs = tokensOf(flat === "fodp" ? wordsOfPages(exported) : exported.replace(NOTE_MARKS, ""));
      const result = await read(`${name}.${format}`, readFileSync(join(folder, `${name}.${format}`)));
      if (result._tag !== "Text") throw new Error(`${name}: ${result.reason}`);
      const { text, warnings } = result;
      const isCovered = (token: string) =>
        token.startsWith(UNSEEN) && (format === "pdf" || warnings.some((warning) => warning.startsWith("Hidden")));

      expect.soft(theirs.length, name).toBeGreaterThan(0);
      const wanted = theirs.filter((token) => !isCovered(token));
      // On a page, words wrap and touch.
      const missing =
        format === "pdf"
          ? wanted.find((token) => !text.replace(/\s|~~|<http.*?>|[_^()]/g, "").includes(token))
          : firstMissing(wanted, tokensOf(text));
      expect.soft(missing, name).toBeUndefined();
      // A PDF is made without the comments.
      if (format !== "pdf")
        expect
          .soft(
            aside.filter((word) => !tokensOf(text).includes(word)),
            name,
          )
          .toEqual([]);
      expect.soft(text.includes(UNSEEN), name).toBe(false);
      expect
        .soft(
          warnings.filter((warning) => /not understood|damaged/.test(warning)),
          name,
        )
        .toEqual([]);
    }
  });
});
