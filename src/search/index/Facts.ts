/** What the index knows of one message besides its words, packed in an integer so that all mail's fit in memory. */

/** Whether the index holds the text. `GONE` is never stored: it marks in memory a row that Mail has deleted. */
export const [WAITING, WHOLE, LACKING, GONE] = [0, 1, 2, 3];

/** Attachments that are still to be read, that Mail has not downloaded, and that could not be read. */
export type FileState = "waiting" | "absent" | "unreadable";

const [STATE, BULK, HAS_FILE_TEXT] = [0b11, 0b100, 0b1000];
const [LENGTH_SHIFT, LENGTH_CLASSES] = [4, 64];
const FILE_SHIFTS: Readonly<Record<FileState, number>> = { waiting: 10, absent: 17, unreadable: 24 };
const MOST_FILES = 127;

export const stateIn = (facts: number): number => facts & STATE;
export const isBulk = (facts: number): boolean => (facts & BULK) !== 0;
export const hasFileText = (facts: number): boolean => (facts & HAS_FILE_TEXT) !== 0;
export const filesIn = (facts: number, state: FileState): number => (facts >> FILE_SHIFTS[state]) & MOST_FILES;

/** All of its text and all of its files are in the index. */
export const isSettled = (facts: number): boolean => stateIn(facts) === WHOLE && facts >> FILE_SHIFTS.waiting === 0;

/** The length of the text is kept to within a fifth, as an index into `LENGTHS`. */
export const lengthClassIn = (facts: number): number => (facts >> LENGTH_SHIFT) & (LENGTH_CLASSES - 1);
export const LENGTHS: ReadonlyArray<number> = Array.from({ length: LENGTH_CLASSES }, (_, at) => 2 ** (at / 2));

export const withFiles = (facts: number, state: FileState, count: number): number =>
  (facts & ~(MOST_FILES << FILE_SHIFTS[state])) | (Math.min(count, MOST_FILES) << FILE_SHIFTS[state]);

export const withFileText = (facts: number): number => facts | HAS_FILE_TEXT;

/** What is encrypted counts as one file that could not be read. */
export const factsOf = (body: {
  whole: boolean;
  bulk: boolean;
  length: number;
  files: number;
  sealed: boolean;
}): number => {
  const lengthClass = Math.round(2 * Math.log2(body.length + 1));
  const facts = (body.whole ? WHOLE : LACKING) | (body.bulk ? BULK : 0) | (lengthClass << LENGTH_SHIFT);
  return withFiles(withFiles(facts, "waiting", body.files), "unreadable", Number(body.sealed));
};
