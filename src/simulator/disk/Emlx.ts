/** A message's files: the sharded `.emlx` or `.partial.emlx`, its detached attachments, and the server's copy. */
import { cpSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { base64Lines } from "../message/Build.ts";
import { decodedBody, header, type ParsedMessage, parseMessage, type Part } from "../message/Parse.ts";
import { listIfPresent, privatePath, readIfPresent, withFolder, writeFile } from "./Files.ts";
import type { Mailbox } from "./Mailboxes.ts";

/**
 * `partial` detaches the files into `Attachments/`, and `partial-empty` leaves them on the server.
 * `absent` is a row without a file, which Mail can still fetch; `lost` is one that it cannot.
 */
export type Storage = "full" | "partial" | "partial-empty" | "absent" | "lost";

/** A row, and the mailbox that physically holds it. */
export interface Place {
  readonly id: number;
  readonly mailbox: Mailbox;
}

export interface Trailer {
  readonly flags: bigint;
  readonly received: number;
}

const DETACHED = "x-apple-content-length";

const frame = (source: string, id: number, { flags, received }: Trailer) => {
  const entries = { "date-last-viewed": 0, "date-received": received, flags };
  const integers = Object.entries(entries).map(
    ([key, value]) => `\t<key>${key}</key>\n\t<integer>${value}</integer>\n`,
  );
  const trailer = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">\n<dict>\n${integers.join("")}\t<key>remote-id</key>\n\t<string>${id}</string>\n</dict>\n</plist>\n`;
  return Buffer.from(`${String(source.length).padEnd(10)}\n${source}${trailer}`, "latin1");
};

const unframe = (file: Buffer) => {
  const start = file.indexOf("\n") + 1;
  return file.subarray(start, start + parseInt(file.toString("latin1", 0, start), 10));
};

const rewriteParts = (message: ParsedMessage, rewrite: (part: Part) => string | undefined) =>
  message.leaves.reduceRight((source, part) => {
    const replacement = rewrite(part);
    return replacement === undefined ? source : source.slice(0, part.start) + replacement + source.slice(part.end);
  }, message.source);

/** The part again, with its detached bytes. */
const reattached = (part: Part, bytes: Buffer) => {
  const head = part.head.replace(/^(x-apple-content-length|content-transfer-encoding):.*\n?/gim, "").trimEnd();
  return `${head}\nContent-Transfer-Encoding: base64\n\n${base64Lines(bytes)}`;
};

export type MessageFiles = ReturnType<typeof openMessageFiles>;

export const openMessageFiles = (library: string, storeId: string) => {
  const dataFolders = new Map<string, string>();
  const dataFolder = ({ folder }: Mailbox) => {
    const known = dataFolders.get(folder);
    if (known !== undefined) return known;
    const found = listIfPresent(folder).find((name) => existsSync(join(folder, name, "Data")));
    const data = join(folder, found ?? storeId, "Data");
    dataFolders.set(folder, data);
    return data;
  };

  const pathsOf = ({ id, mailbox }: Place) => {
    const digits = id < 1000 ? [] : String(Math.floor(id / 1000)).split("");
    const shard = [dataFolder(mailbox), ...digits.reverse()].join("/");
    return {
      full: `${shard}/Messages/${id}.emlx`,
      partial: `${shard}/Messages/${id}.partial.emlx`,
      attachments: `${shard}/Attachments/${id}`,
      server: privatePath(library, "server", `${id}.eml`),
    };
  };

  const detachedFile = (place: Place, part: Part) => {
    const folder = join(pathsOf(place).attachments, part.number);
    const [path] = listIfPresent(folder).map((name) => join(folder, name));
    return path !== undefined && statSync(path).isFile() ? readFileSync(path) : undefined;
  };

  /** What is on this Mac. A detached part whose file is missing stays empty. */
  const readLocal = (place: Place): ParsedMessage | undefined => {
    const paths = pathsOf(place);
    const file = readIfPresent(paths.full) ?? readIfPresent(paths.partial);
    const message = file && parseMessage(unframe(file));
    if (message === undefined || !existsSync(paths.attachments)) return message;
    const whole = rewriteParts(message, (part) => {
      const bytes = part.body.trim() === "" ? detachedFile(place, part) : undefined;
      return bytes && reattached(part, bytes);
    });
    return parseMessage(Buffer.from(whole, "latin1"));
  };

  return {
    readLocal,
    isOnServerOnly: (place: Place): boolean => existsSync(pathsOf(place).server),
    /** The fullest copy that Mail can get. */
    fetch: (place: Place): ParsedMessage | undefined => {
      const server = readIfPresent(pathsOf(place).server);
      return server ? parseMessage(server) : readLocal(place);
    },
    write: (place: Place, message: ParsedMessage, storage: Storage, trailer: Trailer): void => {
      if (storage === "lost") return;
      const paths = pathsOf(place);
      if (storage === "full") return writeFile(paths.full, frame(message.source, place.id, trailer));
      if (storage !== "partial") writeFile(paths.server, Buffer.from(message.source, "latin1"));
      if (storage === "absent") return;
      const stripped = rewriteParts(message, (part) => {
        if (part.fileName === undefined) return undefined;
        const name = part.fileName.replace(/[/\0]|^\.+$/g, "_").normalize("NFD");
        if (storage === "partial") writeFile(join(paths.attachments, part.number, name), decodedBody(part));
        return `${part.head}\nX-Apple-Content-Length: ${part.body.length}\n\n`;
      });
      writeFile(paths.partial, frame(stripped, place.id, trailer));
    },
    /** Mail rewrites the trailer when flags change, so a file's time says nothing of its content. */
    writeFlags: (place: Place, flags: bigint): void => {
      const { full, partial } = pathsOf(place);
      for (const path of [full, partial].filter((path) => existsSync(path))) {
        const updated = readFileSync(path, "latin1").replace(/(.*<key>flags<\/key>\s*<integer>)\d+/s, `$1${flags}`);
        writeFile(path, Buffer.from(updated, "latin1"));
      }
    },
    copy: (from: Place, to: Place): void => {
      const [source, target] = [pathsOf(from), pathsOf(to)];
      for (const kind of ["full", "partial", "attachments", "server"] as const)
        if (existsSync(source[kind]))
          cpSync(source[kind], withFolder(target[kind]), { recursive: true, preserveTimestamps: true });
    },
    remove: (place: Place): void => {
      for (const path of Object.values(pathsOf(place))) rmSync(path, { recursive: true, force: true });
    },
  };
};

export const isDetached = (part: Part): boolean => header(part, DETACHED) !== "";
