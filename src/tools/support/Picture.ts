/** A picture travels beside a result, as image content, so that its bytes never become text in an agent's context. */
import * as Schema from "effect/Schema";

const Picture = Schema.Struct({ mimeType: Schema.String, data: Schema.String });

/** `data` is base64. */
export type Picture = typeof Picture.Type;

const isPicture = Schema.is(Picture);

export const splitPicture = (result: object): { fields: Record<string, unknown>; picture: Picture | undefined } => {
  const { picture, ...fields }: Record<string, unknown> = { ...result };
  return { fields, picture: picture !== undefined && isPicture(picture) ? picture : undefined };
};
