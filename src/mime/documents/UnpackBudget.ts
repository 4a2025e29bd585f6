/** The limit on unpacking, which keeps a small file from filling the memory. */
import { Limits } from "../../domain/Limits.ts";
import { unpacksTooFar } from "./Formats.ts";

/** The bytes that may still be unpacked. A container and all the files inside it share one. */
export class UnpackBudget {
  left: number = Limits.unpackedBytes;

  /** Call it before unpacking. Throws a `Refusal` past the limit. */
  spend(bytes: number): void {
    this.left -= bytes;
    if (this.left < 0) throw unpacksTooFar();
  }
}
