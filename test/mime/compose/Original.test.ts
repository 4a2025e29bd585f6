import * as Effect from "effect/Effect";
import { describe, expect, it } from "vitest";
import { markdownToHtml, markdownToText } from "../../../src/mime/compose/Markdown.ts";
import { quotable } from "../../../src/mime/compose/Original.ts";
import { textToHtml } from "../../../src/mime/compose/TextHtml.ts";
import { base64Part, multipart, part, read } from "../Mail.ts";

const html = (source: string) => part("text/html; charset=utf-8", source);
const quote = async (message: Buffer) => Effect.runPromise(quotable(await read(message)));

describe("a quoted original", () => {
  it.each([
    ['Not here. Pay <a href="https://pay.example/abc">here</a>.', "Not here. Pay here <https://pay.example/abc>."],
    [
      '<a href="https://a.example/">a.example</a> <a href="mailto:b@c.example">b@c.example</a>',
      "a.example b@c.example",
    ],
    ['<a href="https://a.example/x"><img src="https://a.example/i" alt="付款"></a>', "付款 <https://a.example/x>"],
    ["<p class=MsoNormal>a<p class=MsoNormal><span><o:p>&nbsp;</o:p></span><p class=MsoNormal>b", "a\n\nb"],
    ['<base href="https://a.example/x/"><a href="y">Open</a>', "Open <https://a.example/x/y>"],
    ['<div style="font-size:0"><a style="font-size:14px" href="zoommtg://z/1">Join</a></div>', "Join <zoommtg://z/1>"],
    ['<a href="java\nscript:go()">Go</a><a href="https://a.example"><i hidden>x</i></a>', "Go"],
  ])("keeps link targets in its text: %s", async (source, text) => {
    expect((await quote(html(source))).text).toBe(text);
  });

  it("has its style sheet written into its elements, and nothing that runs, hides or overlays", async () => {
    const quoted = await quote(
      html(`<html><head><title>secret</title><link rel="stylesheet" href="https://a.example/s.css"><style>
        p { margin: 0; font-family: "宋体", serif; position: fixed } .h { display: none } body { color: red }
      </style><script>secret()</script></head><body onload="secret()"><!-- secret -->
      <p id="secret" title="secret" style="margin-top:-40px;background:url(https://a.example/secret)">1 &lt; 2</p>
      <p class="h">secret</p><span style="color:#fff">secret</span><img src="https://a.example/secret" width="1">
      <form action="https://a.example/secret"><input value="secret"><button>Ok</button></form></body></html>`),
    );
    expect(quoted.html).toContain(`<div style="color:red">`);
    expect(quoted.html).toContain(`<p style="margin:0;font-family:'宋体', serif">1 &lt; 2</p>`);
    expect(quoted.html).not.toMatch(/secret|<style|<link|<script|<form|<input|<body|position/);
    expect(quoted.text).toBe("1 < 2\nOk");
  });

  it("cannot close the quotation around it", async () => {
    const { html: cleaned } = await quote(html("</blockquote>a<table><blockquote><table></table></blockquote>b<div>c"));
    expect(cleaned).toBe("a<table>bc</table>");
  });

  it("names the pictures that it shows, as Mail or any client refers to them", async () => {
    const file = (type: string, id: string) => base64Part(type, id, `Content-ID: <${id}@x>`);
    const quoted = await quote(
      multipart("related", [
        html('<img src="cid:a%40x"><object data="cid:b@x"></object><object data="cid:c@x"></object><img src="cid:no">'),
        file("image/png", "a"),
        file("image/png", "b"),
        file("application/pdf", "c"),
        file("image/png", "d"),
      ]),
    );
    expect(quoted.pictures.map((picture) => picture.part)).toEqual(["2", "3"]);
    expect(quoted.html).toBe(quoted.pictures.map(({ contentId }) => `<img src="cid:${contentId}">`).join(""));
  });

  it("keeps plain parts beside its HTML, in order", async () => {
    const quoted = await quote(multipart("mixed", [html("<b>Hi</b>"), part("text/plain", "List <footer>")]));
    expect(quoted.text).toBe("Hi\n\nList <footer>");
    expect(quoted.html).toBe('<b>Hi</b><br>\n<div dir="auto" style="white-space:pre-wrap">List &lt;footer&gt;</div>');
  });
});

describe("the user's text", () => {
  it("keeps its lines and spaces as HTML, with addresses as links", () => {
    expect(textToHtml(" a  <b>\n见https://a.example/x?a=1&b=2付款 (https://a.example/合同).")).toBe(
      '<div dir="auto" style="white-space:pre-wrap">\xa0a\xa0 &lt;b&gt;<br>见<a href="https://a.example/x?a=1&amp;b=2">https://a.example/x?a=1&amp;b=2</a>付款 ' +
        '(<a href="https://a.example/合同">https://a.example/合同</a>).</div>',
    );
  });

  it("reads well when Markdown becomes plain text", () => {
    const source =
      "# Plan\n\n**注意：**请付款 [here](www.pay.example/a), not [there](x.pdf)\n\n- a\n  - b\n\n3. c\n4. d\n\n" +
      "| A | B |\n|---|--:|\n| | 2 |\n\n> q\n\n---\n\n```\nif x:\n    y\n```\n\nBest,\nAnna";
    expect(markdownToText(source)).toBe(
      "Plan\n\n注意：请付款 here <https://www.pay.example/a>, not [there](x.pdf)\n\n- a\n  - b\n\n3. c\n4. d\n\n" +
        "A | B\n| 2\n\n> q\n\n---\n\nif x:\n    y\n\nBest,\nAnna",
    );
  });

  it("gets no raw HTML, picture or script from Markdown", () => {
    const rendered = markdownToHtml(
      "<script>x</script> ![a](https://a.example/i.png) [b](javascript:x) README.md **注意：**请看 https://a.example/x，谢谢",
    );
    expect(rendered).not.toMatch(/<script|<img|href="javascript|href="[^"]*README/);
    expect(rendered).toContain("<strong>注意：</strong>");
    expect(rendered).toContain('<a href="https://a.example/x">https://a.example/x</a>，谢谢');
  });
});

it.each([
  ["See https://de.wikipedia.org/wiki/München.", "https://de.wikipedia.org/wiki/München"],
  ["(see https://en.wikipedia.org/wiki/Mercury_(planet))", "https://en.wikipedia.org/wiki/Mercury_(planet)"],
  ["详见https://a.example/doc?id=7的第三条。", "https://a.example/doc?id=7"],
])("links the address in %s alike in plain text and Markdown", (text, address) => {
  const targets = [textToHtml(text), markdownToHtml(text)].map((html) => /href="([^"]*)"/.exec(html)?.[1] ?? "");
  expect(targets.map(decodeURI)).toEqual([address, address]);
});

it.each([
  ["https://a.example/?q=a(b&z=1", "https://a.example/?q=a(b&z=1"],
  ["https://a.example/A_(b_(c))_d", "https://a.example/A_(b_(c))_d"],
])("links the whole address in the plain text %s", (text, address) => {
  expect(/href="([^"]*)"/.exec(textToHtml(text))?.[1]).toBe(address.replace("&", "&amp;"));
});

const linkTargets = (html: string) =>
  Array.from(html.matchAll(/href="([^"]*)"/g), ([, href]) => new URL(href.replaceAll("&amp;", "&")).href);

it.each([
  ["详见", "https://a.example", "的第三条。"],
  ["请点击", "https://a.example/x", "查看"],
  ["详见 ", "https://a.example/doc?id=7", "的第3条。"],
  ["", "https://a.example/x", "を見て"],
  ["", "https://a.example/x", "에서"],
  ["见", "https://zh.wikipedia.org/wiki/北京", "，谢谢"],
  ["见 ", "https://a.example/2026年第3季度报告.pdf", "。"],
  ["见 ", "https://a.example/A股/list?q=第3季度&page=2", " 谢谢"],
  ["见 ", "https://例子.中国/a", " 谢谢"],
  ["", "https://ja.wikipedia.org/wiki/サーバー", " です"],
  ["See ", "https://ar.wikipedia.org/wiki/مصر", "."],
])("links only the address in %s%s%s, in plain text and in Markdown", (before, address, after) => {
  const text = before + address + after;
  expect(linkTargets(textToHtml(text))).toEqual([new URL(address).href]);
  expect(linkTargets(markdownToHtml(text))).toEqual([new URL(address).href]);
});

it.each([
  ["写信给 bob@a.example请查收", "写信给 bob@a.example请查收", []],
  ["<https://a.example/x请>", "https://a.example/x请", ["https://a.example/x%E8%AF%B7"]],
  ["[https://a.example/x](https://a.example/x)", "https://a.example/x", ["https://a.example/x"]],
  ["![<b>Chart](https://a.example/i.png)", "<b>Chart <https://a.example/i.png>", ["https://a.example/i.png"]],
  ["![](https://a.example/i.png)", "https://a.example/i.png", ["https://a.example/i.png"]],
  ["[![Logo](https://a.example/i.png)](https://a.example/p)", "Logo <https://a.example/p>", ["https://a.example/p"]],
  ["![Chart](chart.png)", "![Chart](chart.png)", []],
])("gives the Markdown %s the links that were meant", (source, text, targets) => {
  expect(markdownToText(source)).toBe(text);
  expect(linkTargets(markdownToHtml(source))).toEqual(targets);
});
