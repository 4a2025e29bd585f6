/** Enough mail, over enough years, for the index to be built on threads and read in batches and by single rows. */
import { expect, it } from "vitest";
import { setUp } from "./Harness.ts";

const DAY_MILLIS = 86_400_000;

/** By the place of a message in time, from 0 for the oldest. */
const isCommon = (n: number) => n % 3 !== 0 && n % 50 !== 1;
const isRare = (n: number) => n % 70 === 0 || (n < 200 && n % 2 === 0);

it("finds and counts a common word exactly: alone, beside a rare one, and excluded", async () => {
  const { library, server: open } = setUp();
  const oldestFirst = Array.from({ length: 720 }, (_, n) => n);
  library.transaction(() => {
    // Rows are not in order of date, and some have no text at all.
    for (const n of oldestFirst.map((at) => (at * 7) % oldestFirst.length)) {
      const text = `${isCommon(n) ? "common" : ""} ${isRare(n) ? "rare" : ""}`;
      library.addMessage({ subject: `${n}`, text, receivedAt: new Date(1e12 + 3 * n * DAY_MILLIS) });
    }
  });
  const server = open();
  expect(await server.build()).toMatchObject({ state: "ready", detail: null });

  const queries: Record<string, (n: number) => boolean> = {
    common: isCommon,
    "-common": (n) => !isCommon(n),
    "rare common": (n) => isRare(n) && isCommon(n),
    "common rare": (n) => isRare(n) && isCommon(n),
    "rare -common": (n) => isRare(n) && !isCommon(n),
    // Subjects are the numbers, and a fragment of one matches.
    "common OR 1": (n) => isCommon(n) || `${n}`.includes("1"),
    "common -1": (n) => isCommon(n) && !`${n}`.includes("1"),
    "rare comm*": (n) => isRare(n) && isCommon(n),
  };
  for (const [query, matches] of Object.entries(queries)) {
    const expected = oldestFirst.filter(matches).toReversed().map(String);
    expect(await server.subjects(query, { limit: 1_000 }), query).toEqual(expected);
    expect((await server.page(query, { limit: 5, countAll: true })).total, query).toBe(expected.length);
  }
});
