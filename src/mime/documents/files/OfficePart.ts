/** A part of a docx, xlsx or pptx file, and the parts and addresses that it points to. */
import { posix } from "node:path";
import { Refusal } from "../Formats.ts";
import { DAMAGED_PART, names } from "../text/Omissions.ts";
import { child, children, type Element, type Rewrite } from "./Xml.ts";
import { pathFrom, type XmlArchive } from "./XmlArchive.ts";

/** The extensions that the readers understand, by the prefixes that Office gives them. */
const UNDERSTOOD = names("wps wpg wpc wp14 w14 a14 p14 x14 c14 v");

/** A writer may offer newer markup, with a second copy for programs that do not know it. */
const chosen = (alternatives: Element): Element | undefined => {
  const choices = children(alternatives, "Choice");
  const understood = choices.find(({ attributes }) =>
    (attributes["Requires"] ?? "").split(" ").every((prefix) => UNDERSTOOD.has(prefix)),
  );
  return understood ?? child(alternatives, "Fallback") ?? choices[0];
};

export class OfficePart {
  readonly path: string;
  readonly warnings: Set<string>;
  private readonly archive: XmlArchive;
  private relations: Map<string | undefined, { readonly type: string; readonly target: string }> | undefined;

  constructor(archive: XmlArchive, path: string, warnings: Set<string>) {
    this.archive = archive;
    this.path = path;
    this.warnings = warnings;
  }

  xml(rewrite?: Rewrite): Element | undefined {
    return this.archive.xml(this.path, (element, parent) =>
      element.name === "AlternateContent"
        ? children(chosen(element)).flatMap((inner) => rewrite?.(inner, parent) ?? inner)
        : rewrite?.(element, parent),
    );
  }

  /** The address of a link. */
  target(id: string | undefined): string | undefined {
    return this.related().get(id)?.target;
  }

  part(id: string | undefined): OfficePart | undefined {
    const target = this.target(id);
    if (target === undefined) this.warnings.add(DAMAGED_PART);
    return target === undefined ? undefined : this.at(target);
  }

  /** By the last word of the relation's type, such as `styles`. */
  parts(wanted: string): Array<OfficePart> {
    return [...this.related().values()].filter(({ type }) => type === wanted).map(({ target }) => this.at(target));
  }

  xmlOf(type: string, rewrite?: Rewrite): Element | undefined {
    return this.parts(type)[0]?.xml(rewrite);
  }

  private at(target: string): OfficePart {
    return new OfficePart(this.archive, pathFrom(this.path, target), this.warnings);
  }

  private related() {
    const path = pathFrom(this.path, `_rels/${posix.basename(this.path)}.rels`);
    return (this.relations ??= new Map(
      children(this.archive.has(path) ? this.archive.xml(path) : undefined).map(
        ({ attributes: { Id = "", Type = "", Target = "" } }) => [Id, { type: posix.basename(Type), target: Target }],
      ),
    ));
  }
}

/** The document, workbook or presentation itself. */
export const mainPart = (archive: XmlArchive, warnings: Set<string>): OfficePart => {
  const stated = new OfficePart(archive, "", warnings).parts("officeDocument").map(({ path }) => path);
  if (stated[0]?.endsWith(".bin")) throw new Refusal("A binary workbook (.xlsb) cannot be read.");
  const main = [...stated, "word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"].find(archive.has);
  if (main === undefined) throw new Error("the archive holds no document");
  return new OfficePart(archive, main, warnings);
};
