/** The `call` command. */
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { InvalidInput } from "../domain/Errors.ts";
import { answer } from "../mcp/Answer.ts";
import { errorResult } from "../mcp/ErrorResult.ts";
import { splitPicture } from "../tools/support/Picture.ts";
import { exitWithFailure } from "./Runtime.ts";

const parseJson = Schema.decodeUnknownEffect(Schema.fromJsonString(Schema.Unknown));

const notJson = () =>
  errorResult(
    new InvalidInput({
      message: `The arguments are not JSON. Write them with straight quotes, as in '{"query": "*"}'.`,
    }),
  );

const print = (value: object) => Console.log(JSON.stringify(value, undefined, 2));

export const callOnce = (tool: string, json: string) =>
  Effect.mapError(parseJson(json), notJson).pipe(
    Effect.flatMap((args) => answer(tool, args)),
    Effect.flatMap(Effect.fromResult),
    Effect.matchEffect({
      onSuccess: (result) => print(splitPicture(result).fields),
      onFailure: (error) => Effect.andThen(print(error), exitWithFailure),
    }),
  );
