/** One run of a script: its input, its answer, its deadline, and which errors may be passed over. */
import { type JxaMail, mailApplication, sleep } from "./Jxa.ts";
import { type Answer, asciiJson, ErrorNumber, type Request } from "./Protocol.ts";

declare const ObjC: { import(framework: string): void; unwrap(text: object): string };
declare const $: {
  readonly NSFileHandle: { readonly fileHandleWithStandardInput: { readonly readDataToEndOfFile: object } };
  readonly NSString: { readonly alloc: { initWithDataEncoding(data: object, encoding: number): object } };
  readonly NSUTF8StringEncoding: number;
};

export interface Session {
  /** Throws once the deadline has passed, so a script that goes through it for each step stops in time. */
  readonly mail: JxaMail;
  readonly elapsedMillis: () => number;
  /** For loops that hold their specifiers already, and for the moment before a change. */
  readonly checkDeadline: () => void;
  /** Sleeps, then checks the deadline. */
  readonly wait: (millis: number) => void;
  /** Marks the steps before the first change or send: a failure in them is known to have changed nothing. */
  readonly beforeActing: <A>(steps: () => A) => A;
}

/** An error of the script's own, numbered as Mail's are. */
export const failure = (errorNumber: number, text: string): Error => Object.assign(new Error(text), { errorNumber });

export const errorNumberOf = (error: unknown): number | null =>
  typeof error === "object" && error !== null && "errorNumber" in error && typeof error.errorNumber === "number"
    ? error.errorNumber
    : null;

export const errorTextOf = (error: unknown): string =>
  typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);

const NO_CONTACT: ReadonlyArray<number> = [
  ErrorNumber.notPermitted,
  ErrorNumber.notAskedYet,
  ErrorNumber.timedOut,
  ErrorNumber.notRunning,
  ErrorNumber.connectionLost,
];

const catching =
  (passesOver: (number: number) => boolean) =>
  <A>(ask: () => A): A | undefined => {
    try {
      return ask();
    } catch (error) {
      const number = errorNumberOf(error);
      if (number !== null && passesOver(number)) return undefined;
      throw error;
    }
  };

/** Undefined when Mail refuses this one request. Lost contact, the deadline and a defect of the script still throw. */
export const attempt = catching((number) => !NO_CONTACT.includes(number));

/** Undefined when the object does not exist. */
export const ifExists = catching((number) => number === ErrorNumber.noSuchObject || number === ErrorNumber.badIndex);

const readStandardInput = (): string => {
  ObjC.import("Foundation");
  const data = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  return ObjC.unwrap($.NSString.alloc.initWithDataEncoding(data, $.NSUTF8StringEncoding));
};

/** Makes a script's `run`. Input and output cross as JSON, so an `undefined` property is left out. */
export const entry =
  <Input, Output>(main: (input: Input, session: Session) => Output) =>
  (): string => {
    const started = Date.now();
    const parse: (json: string) => Request<Input> = JSON.parse;
    const { input, deadlineMillis } = parse(readStandardInput());
    const elapsedMillis = () => Date.now() - started;
    const checkDeadline = () => {
      if (elapsedMillis() < deadlineMillis) return;
      throw failure(ErrorNumber.timedOut, "The script stopped at its deadline.");
    };
    let application: JxaMail | undefined;
    let untouched = false;
    const session: Session = {
      get mail() {
        checkDeadline();
        return (application ??= mailApplication());
      },
      elapsedMillis,
      checkDeadline,
      wait: (millis) => {
        sleep(millis);
        checkDeadline();
      },
      beforeActing: (steps) => {
        untouched = true;
        const value = steps();
        untouched = false;
        return value;
      },
    };

    let answer: Answer<Output>;
    try {
      answer = { result: main(input, session) ?? null };
    } catch (error) {
      answer = { failure: { number: errorNumberOf(error), text: errorTextOf(error), untouched } };
    }
    return asciiJson(answer);
  };
