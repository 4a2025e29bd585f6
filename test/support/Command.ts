import { execFile } from "node:child_process";
import { assetPath } from "../../src/platform/Assets.ts";

/** Runs the built command to its end. */
export const runCommand = (args: ReadonlyArray<string>, env: Record<string, string> = {}, input = "") =>
  new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [assetPath("cli.js"), ...args], { env }, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
