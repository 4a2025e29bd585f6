#!/usr/bin/env node
// Stands in for Apple's `security`. The keychain is `<this file's path>.json`, so each test links to it from a folder of
// its own. Every command line is noted there too, since other users' processes could read it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const path = `${process.argv[1]}.json`;
const keychain = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { items: {}, commandLines: [] };
const given = process.argv.slice(2);
keychain.commandLines.push(given.join(" "));

const words = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, ""));
const [command, ...args] = given[0] === "-i" ? words(readFileSync(0, "utf8")) : given;
const option = (name) => args[args.indexOf(name) + 1];
const item = `${option("-s")} ${option("-a")}`;
const held = keychain.items[item];

if (keychain.locked) process.exitCode = 36;
else if (command === "add-generic-password") {
  if (held !== undefined && !args.includes("-U")) process.exitCode = 45;
  else keychain.items[item] = Buffer.from(option("-X"), "hex").toString();
} else if (held === undefined) process.exitCode = 44;
else if (command === "find-generic-password")
  console.log(/^[ -~]*$/.test(held) ? held : Buffer.from(held).toString("hex"));
else if (command === "delete-generic-password") delete keychain.items[item];
else process.exitCode = 2;

writeFileSync(path, JSON.stringify(keychain));
