/** What RTF's control words mean, from version 1.9.1 of its specification. */
import type { Look } from "../text/Marks.ts";
import { names, type Omission } from "../text/Omissions.ts";

const table = <Value>(entries: Record<string, Value>) => new Map(Object.entries(entries));

export const CHARACTERS = table({
  line: "\n",
  page: "\n",
  column: "\n",
  tab: "\t",
  ptablnone: "\t",
  emdash: "—",
  endash: "–",
  emspace: " ",
  enspace: " ",
  qmspace: " ",
  bullet: "•",
  lquote: "‘",
  rquote: "’",
  ldblquote: "“",
  rdblquote: "”",
  zwj: "\u200d",
  zwnj: "\u200c",
  "~": "\xa0",
  _: "-",
});

const position = (kind: Look["position"]) => (value: number) => ({ position: value === 0 ? undefined : kind });

export const LOOKS = table<(value: number) => Look>({
  v: (value) => ({ hidden: value !== 0 }),
  caps: (value) => ({ capitals: value !== 0 }),
  strike: (value) => ({ struck: value !== 0 }),
  striked: (value) => ({ struck: value !== 0 }),
  super: position("raised"),
  sub: position("lowered"),
  up: (value) => ({ lift: value / 2 }),
  dn: (value) => ({ lift: -value / 2 }),
  nosupersub: position(undefined),
  revised: (value) => ({ inserted: value !== 0 }),
  deleted: (value) => ({ deleted: value !== 0 }),
  mvt: (value) => ({ inserted: value !== 0 }),
  mvf: (value) => ({ deleted: value !== 0 }),
});

/** The code page of each `\fcharset`. */
export const CODE_PAGES = new Map(
  Object.entries({
    77: 10000,
    78: 932,
    79: 949,
    80: 936,
    81: 950,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
  }).map(([charset, page]) => [Number(charset), page]),
);

export const DOCUMENT_CODE_PAGES = table({ mac: 10000, pc: 437, pca: 850 });

/** Groups that a reader sees, and that are not text. */
export const OMITTED = table<Omission>({
  pict: "pictures",
  shppict: "pictures",
  NeXTGraphic: "pictures",
  oldcprops: "tracked changes to formatting",
  oldpprops: "tracked changes to formatting",
  objdata: "embedded files and objects",
});

/** Groups that hold settings, bookmarks, index entries or a second copy for older programs. */
export const IGNORED = names(`
  colortbl expandedcolortbl stylesheet info generator listtable listoverridetable listpicture revtbl rsidtbl filetbl
  themedata colorschememapping latentstyles datastore xmlnstbl mmathPr defchp defpap pgptbl pgdsctbl pgdscno userprops
  docvar template wgrffmtfilter fchars lchars panose falt fname fontemb fontfile ftnsep ftnsepc ftncn aftnsep aftnsepc
  aftncn pn pnseclvl pntxta pntxtb bkmkstart bkmkend xe tc tcn txe rxe nonshppict nonesttables shprslt mmathPict
  datafield ffname ffdeftext ffformat ffhelptext ffstattext ffentrymcr ffexitmcr fldtype atnid atnref atndate atntime
  atnicn atnparent atrfstart atrfend mvfmf mvfml mvtof mvtol oldtprops oldsprops objclass objname
  objalias objsect objtime oleclsid mhtmltag htmlbase xmlopen xmlclose xmlattr xmlname factoidname protusertbl protstart
  protend password passwordhash writereservation writereservhash background mailmerge hyphen ftnrstcont picprop blipuid
  flymaincnt flyvert flyhorz flyanchor flycntnt hl hlfr hlloc hlsrc nextfile private keycode ts cs ds tsrowd svb
`);

/** Groups that are marked as skippable, and whose content is read as if they were not there. */
export const TRANSPARENT = names("shpinst do nesttableprops ud moMathPara");

/** A rectangle, a line, a picture's frame, WordArt and a text box. */
export const PLAIN_SHAPES = names("1 20 75 136 202");
