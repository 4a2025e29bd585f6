/** Whether a background singles out what it lies behind. White, grey and black are only the design of a page. */
export const standsOut = (red = 0, green = 0, blue = 0): boolean =>
  Math.max(red, green, blue) - Math.min(red, green, blue) >= 32;

/** For a colour that ends in six hexadecimal digits, such as `#ffff00` or `FFFFFF00`. */
export const hexStandsOut = (colour = ""): boolean =>
  standsOut(...Buffer.from(/[\da-f]{6}$/i.exec(colour)?.[0] ?? "", "hex"));

/** By its number in Excel's standard palette, whose others are black, white and greys. */
export const paletteStandsOut = (index: number): boolean => index < 63 && ![0, 1, 8, 9, 22, 23, 55].includes(index);
