/** The pieces of an RTF file. */

export type Token =
  | { readonly kind: "open" | "close" }
  /** A control word or symbol. `value` is 1 where none is written, which switches a property on. */
  | { readonly kind: "word"; readonly word: string; readonly value: number }
  /** Bytes in the code page of the current font, one to a character. */
  | { readonly kind: "bytes"; readonly bytes: string };

export function* rtfTokens(source: string): Generator<Token> {
  const piece = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/g;
  for (let match = piece.exec(source); match; match = piece.exec(source)) {
    const [, word, value = "1", hex, symbol, brace, text] = match;
    if (word === "bin") piece.lastIndex += Math.max(0, Number(value));
    else if (word !== undefined) yield { kind: "word", word, value: Number(value) };
    else if (brace !== undefined) yield { kind: brace === "{" ? "open" : "close" };
    else if (hex !== undefined) yield { kind: "bytes", bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (symbol === undefined || "\\{}".includes(symbol)) yield { kind: "bytes", bytes: symbol ?? text ?? "" };
    else yield { kind: "word", word: "\r\n".includes(symbol) ? "par" : symbol, value: 1 };
  }
}
