import { zip } from "./Packages.ts";

const text = (x: number, y: number, content: string, steps = "", more = "") =>
  `<ofd:TextObject Boundary="${x} ${y} 40 5" Size="3" ${more}><ofd:TextCode X="0" Y="3" ${steps}>${content}</ofd:TextCode></ofd:TextObject>`;
const page = (objects: string, template = "") =>
  `<ofd:Page>${template}<ofd:Content><ofd:Layer>${objects}</ofd:Layer></ofd:Content></ofd:Page>`;

/** An OFD invoice, with its labels in a template. */
export const INVOICE = zip({
  "OFD.xml":
    "<ofd:OFD><ofd:DocBody><ofd:DocRoot>Doc_0/Document.xml</ofd:DocRoot><ofd:Signatures/></ofd:DocBody></ofd:OFD>",
  "Doc_0/Document.xml":
    '<ofd:Document><ofd:CommonData><ofd:TemplatePage ID="2" BaseLoc="Template.xml"/></ofd:CommonData><ofd:Pages><ofd:Page ID="1" BaseLoc="/Doc_0/Page.xml"/></ofd:Pages><ofd:Annotations>Notes/All.xml</ofd:Annotations></ofd:Document>',
  "Doc_0/Template.xml": page(
    `${text(10, 20, "合计")}${text(10, 10, "名称：")}${text(2, 10, "购买方", 'DeltaY="g 2 4"')}<ofd:PathObject/>`,
  ),
  "Doc_0/Page.xml": page(
    `${text(40, 20.4, "30018", 'DeltaX="g 2 1.5 20 1.5"')}${text(19, 10, "茶馆")}${text(0, 0, "obey", "", 'Visible="false"')}<ofd:ImageObject/>`,
    '<ofd:Template TemplateID="2"/>',
  ),
  "Doc_0/Notes/All.xml":
    '<ofd:Annotations><ofd:Page PageID="1"><ofd:FileLoc>One.xml</ofd:FileLoc></ofd:Page></ofd:Annotations>',
  "Doc_0/Notes/One.xml": `<ofd:PageAnnot><ofd:Annot Type="Watermark"><ofd:Appearance>${text(0, 0, "作废")}</ofd:Appearance></ofd:Annot></ofd:PageAnnot>`,
});
