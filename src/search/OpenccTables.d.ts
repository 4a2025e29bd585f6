/** OpenCC's tables ship without types. Each is pairs such as `證 证`, joined by bars. */
declare module "opencc-js/dict/*" {
  const pairs: string;
  export default pairs;
}
