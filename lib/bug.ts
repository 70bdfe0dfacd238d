// Describes a bug so that a maintainer can find its line: the versions, and the first frames in our own code.

import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

const MAX_FRAMES = 5;

/** The line that bundle.ts puts above each module. */
const MODULE_START = /^'([\w/-]+)': \(function /;

export function describeBug(error: unknown): string[] {
  const runtime = `Node ${process.versions.node} on ${process.platform}`;
  try {
    // This file is one folder below our package.json, as source, as a bundle and in a vendored copy.
    const { version } = JSON.parse(readFileSync(join(__dirname, '..', 'package.json'), 'utf8'));
    const frames = error instanceof Error ? String(error.stack).split('\n').flatMap(describeFrame) : [];
    return [`signal-task ${version}, ${runtime}`, ...frames.slice(0, MAX_FRAMES)];
  } catch {
    return [runtime]; // A damaged copy of the program must still end in a token.
  }
}

/**
 * `at run (/app/dist/edit.js:812:5)` becomes `at run (commands/add.js:14)`: that line of the module as tsc writes it,
 * which is the same in the package and in a vendored copy. A frame outside our modules gives nothing.
 */
function describeFrame(frame: string): string[] {
  const [start = '', place = ''] = frame.trim().split(__dirname + sep);
  const [, file, line, end] = /^(.+):(\d+):\d+(\)?)$/.exec(place) ?? [];
  if (!file) return [];
  const above = readFileSync(join(__dirname, file), 'utf8').split('\n', Number(line)).reverse();
  const distance = above.findIndex((text) => MODULE_START.test(text));
  const module = MODULE_START.exec(above[distance] ?? '')?.[1];
  return module ? [`  ${start}${module}.js:${distance}${end}`] : [];
}
