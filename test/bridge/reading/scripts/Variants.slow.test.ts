import { expect, it } from "@effect/vitest";
import * as Effect from "effect/Effect";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describeMailbox } from "../../../../src/domain/Names.ts";
import { readMessage } from "../../../../src/mime/Message.ts";
import { ON_MY_MAC } from "../../../../src/simulator/Library.ts";
import type { Switches } from "../../../../src/simulator/Switches.ts";
import { EVERYTHING, open, places, subjects, testLibrary, text } from "./Harness.ts";

const MACS: ReadonlyArray<Switches> = [
  {},
  { byId: "mailbox" },
  { mailboxNames: "path" },
  { topContainer: "null" },
  { topContainer: "throws" },
  { pathByName: true, staleCounts: true, shuffledOrder: true, bareCrHeaders: true, slowColumns: true },
  { unreadableColumns: true, localisedErrors: true, running: false },
  { byId: "mailbox", mailboxNames: "path", topContainer: "throws", localisedErrors: true },
];

it.effect.each(MACS)("reads the same on a Mac with %j", (switches) =>
  Effect.gen(function* () {
    const library = testLibrary({
      switches,
      accounts: [
        {
          name: "Work",
          address: "me@work.example",
          aliases: ["sales@work.example"],
          fullName: "Wang, Wei",
          mailboxes: [
            "INBOX",
            "Trash",
            { path: "Kosz", role: "junk" },
            "Work/Trash",
            "Work/Work/Büro".normalize("NFD"),
          ],
        },
        { name: "Home", address: "me@home.example", kind: "gmail" },
      ],
    });
    library.addMailbox(ON_MY_MAC, "Old/2019");
    const first = library.add({ subject: "Plan", mailbox: "Work/Work/Büro", read: true, flagged: true, colour: 3 });
    const second = library.add({
      subject: "回复：Plan",
      account: "Home",
      from: '"Li, 明" <li@example.com>',
      cc: "bob@example.com",
      inReplyTo: first.messageId,
      text: "发票 for Zoë 😀",
      files: [{ name: "Café.txt", content: "menu" }],
    });
    library.add({ subject: "Plan", account: ON_MY_MAC, mailbox: "Old/2019" });

    const { reader, mailboxes, mailbox, search } = yield* open(library);
    expect(yield* reader.accounts).toMatchObject([
      { name: "Work", fullName: "Wang, Wei", addresses: ["me@work.example", "sales@work.example"], usesLabels: false },
      { name: "Home", usesLabels: true },
      { id: "local", name: "On My Mac" },
    ]);
    expect(Object.fromEntries(mailboxes.map((one) => [describeMailbox(one), one.role]))).toStrictEqual({
      "Work: INBOX": "inbox",
      "Work: Kosz": "junk",
      "Work: Trash": "trash",
      "Work: Work": undefined,
      "Work: Work/Trash": undefined,
      "Work: Work/Work": undefined,
      "Work: Work/Work/Büro": undefined,
      "Home: INBOX": "inbox",
      "Home: [Gmail]/All Mail": "archive",
      "Home: [Gmail]/Drafts": "drafts",
      "Home: [Gmail]/Sent Mail": "sent",
      "Home: [Gmail]/Spam": "junk",
      "Home: [Gmail]/Trash": "trash",
      "On My Mac: Old": undefined,
      "On My Mac: Old/2019": undefined,
    });

    const page = yield* search(EVERYTHING, { countAll: true });
    expect(page).toMatchObject({ total: 3, hasMore: false, coverage: { complete: true } });
    expect(places(page)).toEqual(["On My Mac: Old/2019", "Home: INBOX", "Work: Work/Work/Büro"]);
    const reply = page.messages[1]!;
    expect(reply.mailbox).toBe(mailbox("Home: INBOX"));
    expect(reply).toMatchObject({
      number: second.id,
      headerId: second.messageId,
      receivedAt: Date.UTC(2026, 2, 1, 0, 1) / 1000,
      sender: { name: "Li, 明", address: "li@example.com" },
      to: [{ name: "Me", address: "me@work.example" }],
      cc: [{ address: "bob@example.com" }],
      isRead: false,
    });
    const flagColor = switches.unreadableColumns ? undefined : "green";
    expect(page.messages[2]).toMatchObject({ isRead: true, isFlagged: true, flagColor });
    expect(subjects(yield* search(text("from", "明")))).toEqual(["回复：Plan"]);
    expect(yield* reader.previews(page.messages)).toEqual(["Hello.", "发票 for Zoë 😀", "Hello."]);

    expect(yield* reader.find(reply.mailbox, reply.number)).toEqual(reply);
    expect(yield* reader.find(mailbox("Work: INBOX"), reply.number)).toBeUndefined();
    expect((yield* reader.headers([reply]))[0]?.inReplyTo).toBe(first.messageId);
    const source = yield* reader.source(reply);
    expect((yield* Effect.promise(() => readMessage(source!))).text).toBe("发票 for Zoë 😀");
    yield* reader.saveAttachment(reply, "Café.txt", join(library.folder, "saved"));
    expect(readFileSync(join(library.folder, "saved"), "utf8")).toBe("menu");

    const thread = yield* reader.thread(reply, mailboxes, { forActing: true });
    expect(places(thread)).toEqual(["Work: Work/Work/Büro", "Home: INBOX", "Home: [Gmail]/All Mail"]);
    expect(thread.coverage.complete).toBe(true);
  }),
);
