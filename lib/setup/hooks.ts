// Our entries among the hooks in a host's settings.
// A line that is exactly what some version of `init` wrote may be replaced. Any other that runs our hook is the user's
// edit.

import { join, resolve } from 'node:path';
import { Failure } from '../signal';
import { type Content, readIfPresent } from '../system/files';
import { findWorkTree, portablePath } from '../system/root';
import { isObject } from '../system/settings';
import { HOSTS, type Host, type Location, pathInCommand } from './hosts';
import { type JsonFile, type JsonPath, openJson } from './json';
import { possibleProgramPaths, VENDORED_PROGRAM } from './program';

interface HookLine {
  path: JsonPath;
  command: string;
}

export function openSettings({ settings, allowsComments }: Host, bytes: Content, indent?: string): JsonFile {
  return openJson(settings, bytes, { indent, allowsComments });
}

/** The commands under one event that call `hook HOST`, and how many entries the event has. */
function findHookLines(file: JsonFile, event: string, name: string): { lines: HookLine[]; entries: number } {
  const { [event]: entries = [] } = file.objectAt('hooks');
  if (!Array.isArray(entries)) throw file.wrongShape(`hooks.${event}`, 'a list');
  const callsUs = new RegExp(`(?:task\\.js["']?|signal-task) hook ${name}\\b`);
  const search = (value: unknown, path: JsonPath): HookLine[] => {
    if (typeof value === 'string')
      return path.at(-1) === 'command' && callsUs.test(value) ? [{ path, command: value }] : [];
    if (Array.isArray(value)) return value.flatMap((item, i) => search(item, [...path, i]));
    return isObject(value) ? Object.entries(value).flatMap(([key, item]) => search(item, [...path, key])) : [];
  };
  return { lines: search(entries, ['hooks', event]), entries: entries.length };
}

function locate(root: string, program: string): Location {
  const top = findWorkTree(root);
  return { fromRoot: program, fromTop: top && portablePath(top, join(root, program)) };
}

export function addMissingHooks(file: JsonFile, name: string, root: string, program: string): void {
  const host = HOSTS.get(name) as Host;
  for (const [key, value] of Object.entries(host.requiredKeys ?? {})) if (!(key in file.value)) file.set([key], value);
  for (const event of Object.keys(host.events)) {
    const { lines, entries } = findHookLines(file, event, name);
    if (lines.length === 0) file.set(['hooks', event, entries], host.entry(host.command(locate(root, program))));
  }
}

/** Brings our lines up to date. Returns the events whose line the user has edited. */
export function upgradeHooks(file: JsonFile, name: string, root: string, program: string): string[] {
  const host = HOSTS.get(name) as Host;
  const wanted = host.command(locate(root, program));
  const locations = [program, ...possibleProgramPaths(root)].map((path) => locate(root, path));
  const ours = new Set(locations.flatMap((location) => [host.command(location), ...host.oldCommands(location)]));
  const edited: string[] = [];
  for (const event of Object.keys(host.events)) {
    for (const { path, command } of findHookLines(file, event, name).lines) {
      if (!ours.has(command)) edited.push(event);
      // In an edited line only the path changes, if the program has moved from the vendored copy to node_modules.
      const upgraded = ours.has(command) ? wanted : command.replace(VENDORED_PROGRAM, () => program);
      if (upgraded !== command) file.set(path, upgraded);
    }
  }
  return edited;
}

/** Whether the host's settings run our hook at that event. False if they are invalid. */
export function isWired(root: string, name: string, event: string): boolean {
  const host = HOSTS.get(name) as Host;
  try {
    return findHookLines(openSettings(host, readIfPresent(join(root, host.settings))), event, name).lines.length > 0;
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

interface WiredHooks {
  /** The programs that the lines run, as far as that can be told without running them. */
  targets: string[];
  /** One of the lines is one that only an earlier version wrote. */
  hasOldLine: boolean;
}

export function readWiredHooks(root: string, name: string): WiredHooks {
  const host = HOSTS.get(name) as Host;
  const file = openSettings(host, readIfPresent(join(root, host.settings)));
  const lines = Object.keys(host.events).flatMap((event) => findHookLines(file, event, name).lines);
  const top = portablePath(root, findWorkTree(root) ?? root) || '.';
  const paths = lines.flatMap(({ command }) => pathInCommand(command, top) ?? []);
  const old = possibleProgramPaths(root).flatMap((path) => host.oldCommands(locate(root, path)));
  return {
    targets: [...new Set(paths.map((path) => resolve(root, path)))],
    hasOldLine: lines.some(({ command }) => old.includes(command)),
  };
}
