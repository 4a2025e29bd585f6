/** Signatures: MIME files in `MailData/Signatures`, the two lists beside them, and the preference that picks one. */
import { join } from "node:path";
import { build, buildBinary, parse, parseBinary, type PlistValue } from "plist";
import { buildMessage, type MessageFile } from "../message/Build.ts";
import { parseMessage, plainText } from "../message/Parse.ts";
import { type Account, plistEntry } from "./Accounts.ts";
import { readIfPresent, writeFile } from "./Files.ts";

export interface NewSignature {
  readonly html: string;
  readonly name?: string;
  /** Each needs the `contentId` by which the HTML refers to it. */
  readonly pictures?: ReadonlyArray<MessageFile>;
  /** False lists it for the account without choosing it. */
  readonly selected?: boolean;
}

export interface Signature {
  readonly name: string;
  readonly text: string;
}

const signatureFile = (versionFolder: string, name: string) => join(versionFolder, "MailData", "Signatures", name);

const readPlist = (path: string) => {
  const bytes = readIfPresent(path);
  return bytes && parse(bytes.toString());
};

const asList = (value: PlistValue | undefined) => (Array.isArray(value) ? value : []);

const withEntry = (dictionary: PlistValue | undefined, key: string, value: PlistValue): PlistValue => ({
  ...Object.fromEntries(Object.entries(dictionary ?? {})),
  [key]: value,
});

const select = (library: string, accountId: string, signatureId: string) => {
  const path = join(library, "Containers/com.apple.mail/Data/Library/Preferences/com.apple.mail.plist");
  const bytes = readIfPresent(path);
  const choices = { SignaturesSelected: signatureId, SignatureSelectionMethods: "SelectedOnly" };
  const preferences = Object.entries(choices).reduce<PlistValue>(
    (all, [key, value]) => withEntry(all, key, withEntry(plistEntry(all, key), accountId, value)),
    bytes ? parseBinary(bytes) : {},
  );
  writeFile(path, buildBinary(preferences));
};

export const writeSignature = (
  library: string,
  versionFolder: string,
  account: Account,
  { html, name = "Signature #1", pictures = [], selected = true }: NewSignature,
): void => {
  const id = crypto.randomUUID().toUpperCase();
  const files = pictures.map((picture) => ({ ...picture, inline: true }));
  const message = buildMessage({ html, files, filesInHtml: true, headers: { Date: "" } }, new Date());
  writeFile(signatureFile(versionFolder, `${id}.mailsignature`), message);

  const allFile = signatureFile(versionFolder, "AllSignatures.plist");
  const entry = { SignatureIsRich: true, SignatureName: name, SignatureUniqueId: id };
  writeFile(allFile, build([...asList(readPlist(allFile)), entry]));

  const mapFile = signatureFile(versionFolder, "AccountsMap.plist");
  const map = readPlist(mapFile);
  const listed = {
    AccountURL: `${account.imap ? "imap" : "ews"}://${encodeURIComponent(account.login)}/`,
    Signatures: [...asList(plistEntry(plistEntry(map, account.id), "Signatures")), id],
  };
  writeFile(mapFile, build(withEntry(map, account.id, listed)));
  if (selected) select(library, account.id, id);
};

/** As scripts see them: text only, and without their accounts. */
export const readSignatures = (versionFolder: string): ReadonlyArray<Signature> =>
  asList(readPlist(signatureFile(versionFolder, "AllSignatures.plist"))).flatMap((entry) => {
    const [id, name] = [plistEntry(entry, "SignatureUniqueId"), plistEntry(entry, "SignatureName")];
    const bytes = typeof id === "string" && readIfPresent(signatureFile(versionFolder, `${id}.mailsignature`));
    return bytes && typeof name === "string" ? { name, text: plainText(parseMessage(bytes)).trim() } : [];
  });
