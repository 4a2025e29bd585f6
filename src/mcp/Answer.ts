/** Runs one tool call to its end: a result or an error result, whatever went wrong. */
import * as Effect from "effect/Effect";
import type * as Result from "effect/Result";
import { describeCause } from "../domain/Errors.ts";
import { catalog, type MailServices } from "../tools/Catalog.ts";
import { findTool } from "../tools/support/Discovery.ts";
import { roomFor, USUAL_ROOM } from "../tools/support/Room.ts";
import { visibleOutput } from "../tools/support/VisibleOutput.ts";
import { errorWithin, resultWithin } from "./CutToFit.ts";
import { defectResult, type ErrorResult, errorResult } from "./ErrorResult.ts";

// A defect's own text may quote mail, so only the frames are logged.
const framesOf = (defect: unknown) =>
  defect instanceof Error ? (defect.stack?.match(/^\s+at .*$/gm) ?? []).join("\n") : "";

export const answer = (
  name: string,
  args: unknown,
): Effect.Effect<Result.Result<object, ErrorResult>, never, MailServices> =>
  findTool(catalog, name).pipe(
    Effect.mapError((unknown) => errorResult(unknown)),
    Effect.flatMap((tool) =>
      tool.call(args).pipe(
        Effect.zipWith(roomFor(tool.inputSchema(), args), resultWithin),
        Effect.mapError((error) => errorResult(error, tool.failureCode)),
        Effect.catchDefect((defect) =>
          Effect.andThen(
            Effect.logError(`${tool.name} hit a defect\n${framesOf(defect)}`),
            Effect.fail(visibleOutput(defectResult(describeCause(defect)))),
          ),
        ),
        Effect.tapError(({ error_code }) => Effect.logDebug(`${tool.name} failed with ${error_code}`)),
        Effect.tap(() => Effect.logDebug(`${tool.name} succeeded`)),
      ),
    ),
    Effect.mapError((error) => errorWithin(error, USUAL_ROOM)),
    Effect.result,
  );
