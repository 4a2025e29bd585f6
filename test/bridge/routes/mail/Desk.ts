/** The writing tools over a simulated Mail, and what a user would then see in it. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadState } from "../../../../src/simulator/app/State.ts";
import { settleMail } from "../../../../src/simulator/Osascript.ts";
import { describeMessage } from "../../../../src/simulator/Records.ts";
import type { Switches } from "../../../../src/simulator/Switches.ts";
import { office } from "../../../operations/Office.ts";
import type { ServerOptions } from "../../../operations/World.ts";

export const CY = "cy@client.example";
export const BO = "bo@client.example";

export const desk = (switches: Switches = {}, options: ServerOptions = {}) => {
  const mail = office(switches);
  writeFileSync(join(mail.root, "报价.txt"), "480");
  writeFileSync(join(mail.root, "plan.png"), "picture");
  return {
    ...mail,
    ...mail.server(options),
    /** Once Mail has done all that it was going to. */
    drafts: () => {
      settleMail(mail.folder);
      return ["Work", "Home", "Gmail"]
        .flatMap((account) => mail.library.messages({ account, mailbox: "drafts" }))
        .map(({ id }) => ({ id, ...describeMessage(mail.library.source(id)!) }))
        .map((draft) => ({ ...draft, body: draft.body.trim() }));
    },
    windows: () => loadState(mail.folder).outgoing.filter(({ sent }) => sent === undefined),
  };
};

export const namesOf = ({ files }: { readonly files: ReadonlyArray<{ readonly name: string }> }) =>
  files.map(({ name }) => name).toSorted();

export const timesIn = (text: string, piece: string) => text.split(piece).length - 1;
