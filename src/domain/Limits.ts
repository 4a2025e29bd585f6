/** The stated limits. Past one, a call is refused or its answer is cut, and the message names the limit. */
const MB = 1024 * 1024;

export const Limits = {
  queryCharacters: 2_000,
  queryTerms: 64,
  recipients: 500,
  bodyBytes: 1 * MB,
  outgoingFiles: 100,
  outgoingFileBytes: 100 * MB,
  selection: 10_000,
  overviewMessages: 20_000,
  requestBytes: 4 * MB,
  pageCharacters: 1_000_000,
  mimeParts: 1_000,
  textBytes: 25 * MB,
  unpackedBytes: 100 * MB,
  /** For the thread that parses a document or a large message. */
  parseSeconds: 30,
  parseHeapMegabytes: 512,
  /** How many containers, such as zip archives, may lie inside one another, and how many files they may hold in all. */
  containerDepth: 3,
  containerFiles: 1_000,
  /** Clients give up after about 60 s, so long work answers by this time with what it has. */
  answerWithinMillis: 45_000,
} as const;
