/**
 * The test servers' self-signed certificate for localhost and 127.0.0.1, valid until 2120. Its key guards nothing.
 * Only processes that are started with NODE_EXTRA_CA_CERTS naming it trust it.
 */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

// From the project's root, since the fault run and the benchmarks bundle this file elsewhere.
export const CERTIFICATE_PATH = resolve("test/servers/support/localhost.crt");

export const cert = readFileSync(CERTIFICATE_PATH);
export const key = readFileSync(resolve("test/servers/support/localhost.key"));
