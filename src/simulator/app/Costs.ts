/** Milliseconds that real Mail would take. docs/simulator.md says which are measured and which are guesses. */

export const COST = {
  processStart: 150,
  launch: 3000,
  event: 15,
  eventTimeout: 120_000,
  listedMessage: 180,
  byId: 160,
  container: 50,
  move: 50,
  saveAttachment: 400,
  send: 1500,
  content: 250,
  source: 100,
  download: 1500,
} as const;

export const COST_PER_MESSAGE = {
  column: 0.07,
  slowColumn: 1,
  count: 0.02,
  whose: { id: 0.05, messageId: 1.2, sender: 1.4, subject: 1.4, dateReceived: 2.7, dateSent: 2.7, readStatus: 4 },
} as const;

/** How long after its event an effect shows. */
export const DELAY = {
  move: 2000,
  slowMove: 8600,
  bounce: 4000,
  sourceGone: 120_000,
  mailbox: 2000,
  fetch: 3000,
  draft: 2000,
  resave: 30_000,
  draftSynced: 5000,
  saveAfterSend: 7000,
  saveAfterClose: 15_000,
  draftDeletable: 1000,
  draftReadable: 3000,
  attachmentListed: 300,
  slowAttachmentListed: 3000,
  attachmentLoaded: 800,
  menu: 250,
} as const;
