/** What the runner and every script say to each other. Both sides import it. */

export interface Request<Input> {
  readonly input: Input;
  /** The script stops by itself after this long, even if the server that started it is gone. */
  readonly deadlineMillis: number;
}

export interface Failure {
  readonly number: number | null;
  readonly text: string;
  /** The script vouches that it had changed and sent nothing. */
  readonly untouched: boolean;
}

export type Answer<Output> = { readonly result: Output | null } | { readonly failure: Failure };

export const ErrorNumber = {
  notPermitted: -1743,
  notAskedYet: -1744,
  noAccessibility: -25211,
  noSuchObject: -1728,
  badIndex: -1719,
  handlerFailed: -10000,
  timedOut: -1712,
  notRunning: -600,
  connectionLost: -609,
  noApplication: -10814,
  scriptError: -2700,
} as const;

/** JSON with only ASCII in it, so that no locale can garble it on the way. */
export const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Part of the input of a script that watches Mail. */
export interface Limited {
  /** Watching stops here, so that the answer gets out before the script is killed. */
  readonly limitMillis: number;
}
