/** Runs work one piece at a time, in the order asked. */
export const makeQueue = () => {
  let last: Promise<unknown> = Promise.resolve();
  return <A>(work: () => Promise<A>): Promise<A> => {
    const result = last.then(work);
    // The caller gets the failure, through `result`.
    last = result.catch(() => {});
    return result;
  };
};
