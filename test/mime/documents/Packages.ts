/** Small Office files, built in code. */
import CFB from "cfb";
import { zipSync } from "fflate";

export const zip = (files: Record<string, string | Uint8Array>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])), {
    level: 0,
  });

export const compound = (name: string, content: Buffer) => {
  const file = CFB.utils.cfb_new();
  CFB.utils.cfb_add(file, name, content);
  return CFB.write(file, { type: "buffer" }) as Buffer;
};

/** By id: the type of the relation, and the part's XML or a link's address. */
export type Related = Record<string, readonly [type: string, content: string, related?: Related]>;

export const parts = (folder: string, name: string, xml: string, related: Related = {}): Record<string, string> => {
  const entries = Object.entries(related);
  const relations = entries.map(
    ([id, [type, content]]) =>
      `<Relationship Id="${id}" Type="http://x.example/${type}" Target="${type === "hyperlink" ? content : `${id}.xml`}"/>`,
  );
  return Object.assign(
    {
      [`${folder}/${name}.xml`]: xml,
      [`${folder}/_rels/${name}.xml.rels`]: `<Relationships>${relations.join("")}</Relationships>`,
    },
    ...entries.map(([id, [type, content, inner]]) => (type === "hyperlink" ? {} : parts(folder, id, content, inner))),
  );
};

const points = (...values: Array<string | number>) =>
  values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join("");

export const CHART = `<c:chartSpace><c:chart><c:plotArea><c:barChart><c:ser>
  <c:cat><c:strRef><c:strCache>${points("Leeds", "York")}</c:strCache></c:strRef></c:cat>
  <c:val><c:numRef><c:numCache><c:formatCode>"£"0</c:formatCode>${points(42, 7)}</c:numCache></c:numRef></c:val>
  </c:ser></c:barChart></c:plotArea></c:chart></c:chartSpace>`;
export const CHART_TEXT = "[Chart]\nLeeds = £42; York = £7";
