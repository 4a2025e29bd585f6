/** A file that holds other files: what its readers give, and the limits that they share. */
import { Limits } from "../../domain/Limits.ts";
import { UnpackBudget } from "../documents/UnpackBudget.ts";

export interface Entry {
  /** In an archive, with its folders. */
  readonly name: string;
  /** Undefined when the container states none. */
  readonly mimeType?: string | undefined;
  readonly charset?: string | undefined;
  readonly size: number;
  /** Throws a `Refusal` that says why not. */
  readonly unpack: () => Uint8Array | Promise<Uint8Array>;
}

export interface Container {
  /** A message has these two: lines such as From and Subject, and its body. */
  readonly head?: ReadonlyArray<string>;
  readonly body?: string;
  readonly entries: ReadonlyArray<Entry>;
}

/** The state of one pass over an attachment and all inside it. */
export interface Unpacking {
  readonly budget: UnpackBudget;
  filesLeft: number;
  /** The caller's choice, for names and text that are not Unicode. */
  readonly charset: string | undefined;
}

export const newUnpacking = (charset?: string): Unpacking => ({
  budget: new UnpackBudget(),
  filesLeft: Limits.containerFiles,
  charset,
});

export type ContainerReader = (bytes: Buffer, unpacking: Unpacking, warnings: Set<string>) => Promise<Container>;
