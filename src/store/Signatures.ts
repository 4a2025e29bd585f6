/** The signature that Mail has selected for an account. Its preferences name it, and a MIME file holds it. */
import * as Effect from "effect/Effect";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { SelectedSignature, Signature } from "../domain/Content.ts";
import { type Account, sameAccount } from "../domain/Mail.ts";
import { cleanHtml } from "../mime/compose/CleanHtml.ts";
import { textToHtml } from "../mime/compose/TextHtml.ts";
import { readMessage, readPart } from "../mime/Message.ts";
import { fromBytes } from "../mime/MessageSource.ts";
import type { MailStoreShape } from "./MailStore.ts";
import { readPreferences } from "./Preferences.ts";
import { entriesOf } from "./PropertyList.ts";
import { faultOf } from "./StoreFault.ts";

const selectedId = async (library: string, account: Account): Promise<string | undefined> => {
  const preferences = await readPreferences(library);
  const setting = (name: string): string => {
    const [, value] = Object.entries(entriesOf(preferences[name])).find(([id]) => sameAccount(account, { id })) ?? [];
    return typeof value === "string" ? value : "";
  };
  return /^no/i.test(setting("SignatureSelectionMethods")) ? undefined : setting("SignaturesSelected") || undefined;
};

const readSignature = async (path: string): Promise<Signature | undefined> => {
  const source = fromBytes(readFileSync(path));
  const content = await readMessage(source);
  const { text, html, pictures } = cleanHtml(content.html ?? textToHtml(content.text), content.attachments);
  if (text === "" && !html.includes("<img")) return undefined;
  const withBytes = pictures.map(async ({ part, name, mimeType, contentId }) => {
    const bytes = await readPart(source, part);
    if (bytes === undefined) throw new Error(`the picture "${name}" is missing`);
    return { name, mimeType, contentId, bytes };
  });
  return { text, html, pictures: await Promise.all(withBytes) };
};

export const selectedSignature = Effect.fn("Signatures.selected")(
  function* (store: MailStoreShape, library: string, account: Account) {
    const root = yield* store.read(({ index }) => index.root);
    const signature = yield* Effect.tryPromise({
      try: async () => {
        const id = await selectedId(library, account);
        if (id === undefined) return undefined;
        return readSignature(join(root, "MailData", "Signatures", `${basename(id)}.mailsignature`));
      },
      catch: faultOf,
    });
    return { signature, notes: [] } satisfies SelectedSignature;
  },
  Effect.catch(({ message }) =>
    Effect.succeed<SelectedSignature>({
      signature: undefined,
      notes: [`No signature was added, since Mail's could not be read. ${message}`],
    }),
  ),
);
