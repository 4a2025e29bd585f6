import type { Answer } from "../operations/World.ts";

/** Whether an answer says that nothing is left to do. */
export const isComplete = ({ result }: Answer) => result !== undefined && !result.remaining;

/** Those of the ids that an answer says are done. */
export const claimedBy = (answer: Answer, ids: ReadonlyArray<string>) => {
  const skipped = (answer.result?.skipped ?? []).map(({ message_id }: any) => message_id);
  return ids.filter((id) => (isComplete(answer) ? !skipped.includes(id) : answer.error?.done?.includes(id)));
};
