/** Hands one message to the SMTP server, once, for all of its recipients or for none. */
import * as Effect from "effect/Effect";
import { isAscii } from "node:buffer";
import { Readable } from "node:stream";
import type { SMTPConnectionEnvelope, SMTPEnvelope, SMTPError } from "nodemailer/lib/smtp-connection";
import { type Envelope, everyone } from "../../../../domain/Changes.ts";
import { NOT_SENT, notSent } from "../../../../domain/Consequence.ts";
import { InvalidInput, SendStatusUnknown } from "../../../../domain/Errors.ts";
import { smtpAddress } from "../../../../mime/compose/Letter.ts";
import type { AccountServers } from "../../../../servers/AccountServers.ts";

const CHUNK = 64 * 1024;

/** nodemailer writes the server's answer for each recipient into the envelope that it is given. */
type Answered = SMTPEnvelope & Partial<Pick<SMTPConnectionEnvelope, "rejectedErrors">>;

/** The server delivers nothing before the dot that ends a message, so until then a send can be called off. */
export const makeFinalDot = () => {
  let state: "due" | "written" | "called off" = "due";
  const settleAs = (wanted: typeof state) => () => (state = state === "due" ? wanted : state) === wanted;
  /** Whichever is called first gives true from then on, and the other false. */
  return { write: settleAs("written"), callOff: settleAs("called off") };
};

export type FinalDot = ReturnType<typeof makeFinalDot>;

export const submit = Effect.fn("ServerSender.submit")(function* (
  servers: AccountServers,
  envelope: Envelope,
  message: Buffer,
  dot: FinalDot,
) {
  const client = yield* Effect.mapError(servers.smtp, notSent);
  const answered: Answered = {
    from: smtpAddress(envelope.from),
    to: [...new Set(everyone(envelope).flatMap((person) => smtpAddress(person) ?? []))],
    size: message.length,
    use8BitMime: !isAscii(message),
  };

  // The dot follows the end of this stream. The stream is first read when every recipient has been answered for, so
  // failing then keeps the message from the accepted ones too.
  let position = 0;
  const data = new Readable({
    read() {
      if (answered.rejectedErrors?.length) return void this.destroy(new Error("A recipient was refused."));
      if (position < message.length) this.push(message.subarray(position, (position += CHUNK)));
      else if (dot.write()) this.push(null);
    },
  });

  const failure = (cause: SMTPError) => {
    if (cause.code === "EMESSAGE" && cause.command === "MAIL FROM") {
      const size = `${(message.length / 2 ** 20).toFixed(1)} MB`;
      return new InvalidInput({
        message: `At ${size}, the message is larger than ${servers.smtpHost} takes. ${NOT_SENT}`,
      });
    }
    // Once the sender is refused, so is every recipient that was named along with it.
    const refusals = cause.command === "MAIL FROM" ? [] : (answered.rejectedErrors ?? []);
    const [first] = refusals;
    if (first !== undefined) {
      const refused = servers.smtpFailure(`take mail for ${refusals.map((one) => one.recipient).join(", ")}`, first);
      // An answer of 4xx asks for another try later, so the address is not at fault.
      return refusals.some(({ responseCode = 0 }) => responseCode >= 500)
        ? new InvalidInput({ message: `${refused.message} Nobody got the message.` })
        : notSent(refused);
    }
    const error = servers.smtpFailure("send the message", cause);
    const wasRefused = cause.code === "EMESSAGE" && (cause.responseCode ?? 0) >= 400;
    return !dot.callOff() && !wasRefused
      ? new SendStatusUnknown({ message: `${error.message} The whole message had left, so it may have been sent.` })
      : notSent(error);
  };

  yield* Effect.callback<void, ReturnType<typeof failure>>((resume) =>
    client.send(answered, data, (cause) => {
      // Closed before the verdict, so that no dot can follow it.
      if (cause) client.close();
      resume(cause ? Effect.fail(failure(cause)) : Effect.void);
    }),
  );
}, Effect.scoped);
