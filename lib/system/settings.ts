// The optional settings under `signalTask` in package.json.
// An unknown key is an error, because a misspelt `verify` would otherwise be skipped with no warning.

import { join, posix } from 'node:path';
import { Failure } from '../signal';
import { readIfPresent } from './files';
import { ACTIVE, INTENT } from './root';

export const DEFAULT_HOURS = 2;

export interface Settings {
  /** File → hours until it is stale. */
  watch: Map<string, number>;
  ignore: string[];
  verify?: string;
  notify?: string;
  checks: string[];
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseObject(name: string, text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text.replace(/^\ufeff/, ''));
    if (isObject(value)) return value;
  } catch {
    // The parser's message is left out: it quotes the file, and it differs between versions of Node.
  }
  throw new Failure('CONFIG', `${name} is not a valid JSON object.`, 'Fix its syntax, then try again.');
}

export function readManifest(folder: string): JsonObject {
  return parseObject('package.json', readIfPresent(join(folder, 'package.json'))?.toString() ?? '{}');
}

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '' && !value.includes('\0');
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);
const isLimit = (value: unknown) => value === false || (typeof value === 'number' && value >= 0);
const isWatch = (value: unknown) =>
  isObject(value) && Object.entries(value).every(([file, hours]) => isText(file) && isLimit(hours));

const KEYS = new Map<string, [valid: (value: unknown) => boolean, expected: string]>([
  ['watch', [isWatch, 'files with their hours or false, like {"NOW.md": 4}']],
  ['ignore', [isTexts, 'a list of files and folders, like ["sessions"]']],
  ['verify', [isText, 'one command, like "npm test"']],
  ['notify', [isText, 'one command, like "sh notify.sh"']],
  ['checks', [isTexts, 'a list of commands, like ["git --version"]']],
]);

function invalid(cause: string, cure: string): Failure {
  return new Failure('CONFIG', `In package.json, ${cause}.`, `${cure}.`);
}

function normalize(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
}

export function parseSettings(manifest: JsonObject): Settings {
  const misspelt = Object.keys(manifest).find((key) => key !== 'signalTask' && /^signal[-_ .]?tasks?$/i.test(key));
  if (misspelt) throw invalid(`the settings under "${misspelt}" would be ignored`, 'Rename that key to "signalTask"');
  const { signalTask = {} } = manifest;
  if (!isObject(signalTask)) throw invalid('signalTask is not an object', 'Make it one, like {"verify": "npm test"}');
  for (const [key, value] of Object.entries(signalTask)) {
    const [valid, expected] = KEYS.get(key) ?? [];
    if (!valid) throw invalid(`signalTask.${key} is not a setting`, `Use only ${[...KEYS.keys()].join(', ')}`);
    if (!valid(value)) throw invalid(`signalTask.${key} has a wrong value`, `Give it ${expected}`);
  }
  const given = signalTask as Partial<Omit<Settings, 'watch'>> & { watch?: Record<string, number | false> };
  const watch = new Map([INTENT, ACTIVE].map((file) => [file, DEFAULT_HOURS]));
  for (const [file, hours] of Object.entries(given.watch ?? {})) {
    if (hours === false) watch.delete(normalize(file));
    else watch.set(normalize(file), hours);
  }
  return { checks: [], ...given, watch, ignore: (given.ignore ?? ['sessions']).map(normalize) };
}
