/** The text of the parts that are neither plain nor HTML: headers, delivery reports and enriched text. */
import type { Header } from "../domain/Content.ts";
import { decodeHeaderText, fieldValue, rawFields } from "./Headers.ts";

const SHOWN_HEADERS = ["From", "Date", "To", "Cc", "Subject"];
const REPORT_FIELD = /^(?:final-recipient|action|status|diagnostic-code|disposition|feedback-type)$/;

/** The lines that Mail shows above a message. */
export const headerLines = (fields: ReadonlyArray<Header>): Array<string> =>
  SHOWN_HEADERS.flatMap((label) => {
    const value = fieldValue(fields, label.toLowerCase());
    return value ? `${label}: ${decodeHeaderText(value)}` : [];
  });

/** For each recipient of a bounce or receipt: who, what happened and why. */
export const reportText = (report: string): string =>
  rawFields(report)
    .filter(({ name }) => REPORT_FIELD.test(name))
    .map(({ name, value }) => {
      const label = name.replace("final-", "").replace("-", " ");
      return `${label.charAt(0).toUpperCase()}${label.slice(1)}: ${value.replace(/^(?:rfc822|smtp|x-[\w-]+) *; */i, "")}`;
    })
    .join("\n");

/** The rich text of early versions of Mail. */
export const enrichedText = (text: string): string =>
  text.replace(/<<|<param>[^<]*<\/param>|<\/?[\w-]{1,60}>/gi, (tag) => (tag === "<<" ? "<" : ""));
