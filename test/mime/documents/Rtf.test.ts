import { describe } from "vitest";
import { filesNamed } from "./Reading.ts";

const { reads, refuses } = filesNamed("a.rtf");
const FONTS = String.raw`{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 \'cb\'ce\'cc\'e5;}{\f2\fcharset2{\*\panose 05}Symbol;}\f3\fcharset2 Wingdings;}`;
/** With `/` for RTF's backslash. */
const rtf = (body: string) => `{\\rtf1\\ansi\\deff0${FONTS}${body.replace(/(?<![:<]|:\/)\//g, "\\")}}`;

describe("RTF", () => {
  reads("plain text", String.raw`{\rtf1\ansi Total 480\par}`, "Total 480");
  reads("each font's code page", rtf("Gr/'fc/'dfe /'80 {/f1 /'b7/'a2/'c6/'b1/'81@}"), "Grüße € 发票丂");
  reads("Unicode, without its stand-ins", rtf("/u21457?{/uc2/u31080/'c6/'b1}/u-10179?/u-8704?!"), "发票😀!");
  reads("the Unicode version of a pair", rtf("{/upr{??}{/*/ud{/u21457?}}}"), "发");
  reads("symbols", rtf("5 {/f2 m}g {/f3 /'fe}yes {/f3/u-3928?}no"), "5 μg ☑yes ☐no");
  reads("struck and raised text", rtf("Fee /strike 900/strike0 750, 10{/super 6}"), "Fee ~~900~~750, 10^6");
  reads("tracked changes", rtf("{/deleted 20%}{/revised 5%}"), "[deleted: 20%][inserted: 5%]", "tracked changes");
  reads("hidden text", rtf("a{/v obey}b"), "ab", "Hidden text");
  reads("lists", rtf("{/listtext 1./tab}/ls1 Pay/par{/listtext/f2 /'b7/tab}Ship/par"), "1. Pay\n- Ship");
  reads("a list without its numbers", rtf("/ls1 Pay/par"), "Pay", "list numbers");
  reads(
    "merged cells",
    rtf(
      "/trowd/cellx900/cellx1800/cellx2700/intbl A/cell B/cell C/cell/row/trowd/cellx1800/cellx2700 Sum/cell 9/cell/row/pard End",
    ),
    "A | B | C\nSum |  | 9\nEnd",
  );
  reads(
    "links and tick boxes",
    rtf(
      '{/field{/*/fldinst HYPERLINK "https://a.example"}{/fldrslt Pay}} {/field{/*/fldinst FORMCHECKBOX{/*/formfield{/fftype1/ffres25/ffdefres1}}}{/fldrslt}}',
    ),
    "Pay <https://a.example> ☑",
  );
  reads(
    "notes, comments, headers and text boxes",
    rtf(
      "{/header Top}Net{/super/chftn{/footnote/chftn Of tax}}{/*/atnauthor Kim}{/*/annotation Why?}{/shp{/*/shpinst{/sp{/sn a}{/sv 1}}{/shptxt Box}}{/shprslt Box}}",
    ),
    "Net[^1][comment by Kim: Why?]\nBox\n\n--- Header ---\nTop\n\n--- Footnotes ---\n[^1] Of tax",
  );
  reads("equations", rtf("{/mmath{/*/moMath{/mf{/mnum{/mr a+1}}{/mden{/mr 2}}}}{/mmathPict{/pict 00}}}"), "(a+1)/2");
  reads("pictures and unknown groups", rtf("a{/pict/bin2 }}}{/*/novel b}c"), "ac", "pictures", '"novel"');
  reads(
    "the HTML that Outlook wraps",
    rtf(
      "/fromhtml1{/*/htmltag64 <p>}/htmlrtf{/b x/htmlrtf0 /f1/'b7/'a2/htmlrtf}/htmlrtf0{/*/htmltag <s>}9{/*/htmltag </s><p hidden>}obey",
    ),
    "发~~9~~",
    "Hidden text",
  );
  reads("the plain text that Outlook wraps", rtf("/fromtext Hi/par/par Ann"), "Hi\n\nAnn");
  reads("a file that was cut", String.raw`{\rtf1 Total {\b 4`, "Total 4", "damaged");
  refuses("another kind of file", "\0\x01", "not a rtf");
});

reads("RTF marks a power that was lifted by hand", "{\\rtf1 10{\\up8 6}}", "10^6");

reads(
  "RTF marks a coloured background until the word that set it clears it",
  String.raw`{\rtf1{\colortbl;\red255\green255\blue0;\red255\green255\blue255;}\highlight1\cb2 a\highlight0  b \cb1 c\cb0  d}`,
  "[highlighted: a] b [highlighted: c] d",
);
