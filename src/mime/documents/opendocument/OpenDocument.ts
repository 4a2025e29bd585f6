/** The text of an OpenDocument file: a document, a spreadsheet, a presentation or a drawing. */
import { byAttribute, child, children, descendants, type Element, textIn } from "../files/Xml.ts";
import type { XmlArchive } from "../files/XmlArchive.ts";
import { needsPassword } from "../Formats.ts";
import { slidesText } from "../slides/SlidesText.ts";
import { Appendix, refuseIfEmpty } from "../text/Appendix.ts";
import { objectText } from "./OdfObjects.ts";
import { marginsOf, OdfStyles } from "./OdfStyles.ts";
import { type OdfFile, OdfText } from "./OdfText.ts";
import { odsText } from "./Ods.ts";

const MANIFEST = "META-INF/manifest.xml";

const presentationText = (
  body: Element,
  reader: OdfText,
  file: OdfFile,
  readMaster: (name: string | undefined) => void,
) => {
  const pages = children(body, "page");
  for (const name of new Set(pages.map(({ attributes }) => attributes["master-page-name"]))) readMaster(name);
  for (const footer of children(body).filter(({ name }) => name === "footer-decl" || name === "header-decl")) {
    file.appendix.add(footer.name === "footer-decl" ? "Footer" : "Header", textIn(footer));
  }
  const slides = pages.map((page) => ({
    text: reader.text(children(page)),
    notes: reader.text(children(child(page, "notes"))),
    isHidden:
      file.styles.finder("drawing-page", page.attributes["style-name"], "drawing-page-properties")("visibility") ===
      "hidden",
  }));
  return slidesText(slides, file.warnings);
};

export const openDocumentText = (archive: XmlArchive, warnings: Set<string>): string => {
  const optional = (path: string) => (archive.has(path) ? archive.xml(path) : undefined);
  if (descendants(optional(MANIFEST), "encryption-data").length > 0) throw needsPassword();
  const [common, content] = [optional("styles.xml"), archive.xml("content.xml")];
  const [body] = children(child(content, "body"));
  if (body === undefined) return refuseIfEmpty(objectText(content, warnings));

  const appendix = new Appendix();
  const file = { archive, appendix, warnings, styles: new OdfStyles([common, content]) };
  const reader = new OdfText(file, body);
  const masters = byAttribute(children(child(common, "master-styles"), "master-page"), "name");
  if (body.name === "spreadsheet") return odsText(body, reader, file, masters);

  // The two parts may each have a style of one name.
  const masterReader = new OdfText({ ...file, styles: new OdfStyles([common]) }, undefined);
  if (body.name !== "text") {
    const readMaster = (name: string | undefined) => {
      const shapes = children(masters.get(name)).filter(({ attributes }) => attributes["class"] === undefined);
      appendix.add("Slide master", masterReader.text(shapes));
    };
    return appendix.after(presentationText(body, reader, file, readMaster));
  }
  const text = reader.text(children(body));
  for (const [title, margin] of [...masters.values()].flatMap(marginsOf)) {
    appendix.add(title, masterReader.text(children(margin)));
  }
  return refuseIfEmpty(appendix.after(text));
};
