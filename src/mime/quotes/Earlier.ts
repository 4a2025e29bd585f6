/** What a thread's earlier messages said, with white space and markup removed so that wrapping does not matter. */

/** A position in one earlier message. */
export interface Place {
  readonly text: string;
  readonly at: number;
}

/** What mailers add when they turn HTML into a plain quote: link targets, pictures, bullets and emphasis. */
const DECORATION = /<(?:mailto|https?|tel):[^<>\s]*>|\[(?:cid|image):[^[\]]*\]|^(?:[-*•·]|\d{1,2}\.)\s/g;
const IGNORED = /[\s*_|>^"'‘’“”]+/g;
/** Where a trimmed quote can begin: at a word, or anywhere in a script that is written without spaces. */
const PIECE = /[\u3000-\u9fff\uff00-\uffef]|[^\s\u3000-\u9fff\uff00-\uffef]+/g;
const ANCHOR_LENGTHS = [32, 8];
const PLACES_PER_ANCHOR = 4;
/** Past this, further text is still followed from an anchor but adds none, which bounds memory. */
const MAX_ANCHORS = 400_000;

/** The form in which a line is compared. */
export const keyOf = (line: string): string => line.replace(DECORATION, "").replace(IGNORED, "");

export class Earlier {
  private readonly anchors = new Map<string, Array<Place>>();
  /** The joined keys of each message. */
  readonly texts: Array<string> = [];

  /** Adds the line that starts at `at` in `text`, the joined keys of its message. */
  add(text: string, at: number, line: string): void {
    this.anchor(keyOf(line), { text, at });
    let position = at;
    for (const [piece] of line.replace(DECORATION, "").matchAll(PIECE)) {
      if (this.anchors.size >= MAX_ANCHORS) return;
      const place = { text, at: position };
      for (const length of ANCHOR_LENGTHS) this.anchor(text.slice(position, position + length), place);
      position += piece.replace(IGNORED, "").length;
    }
  }

  /** Where an earlier message holds all of `key`. `ahead` is the text from the start of that line onwards. */
  find(key: string, ahead: (length: number) => string): Place | undefined {
    for (const anchor of [...ANCHOR_LENGTHS.map(ahead), key, key.slice(0, ANCHOR_LENGTHS[1])]) {
      const place = this.anchors.get(anchor)?.findLast(({ text, at }) => text.startsWith(key, at));
      if (place) return place;
    }
    return undefined;
  }

  /** Whether an earlier message begins with this line. */
  opens(line: string): boolean {
    const key = keyOf(line);
    return key !== "" && this.texts.some((text) => text.startsWith(key));
  }

  private anchor(key: string, place: Place): void {
    const places = this.anchors.get(key);
    if (places === undefined) this.anchors.set(key, [place]);
    else if (places.push(place) > PLACES_PER_ANCHOR) places.shift();
  }
}
