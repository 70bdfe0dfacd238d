// Where the project's files are. Folders are found by looking for files, not by asking git, which is slow to start.

import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { Failure } from '../signal';
import { ignoreSystemError } from './files';

export const ACTIVE = 'active.md';
export const ARCHIVE = 'archive.md';
export const INTENT = 'INTENT.md';
export const RULE = '.cursor/rules/tasks.mdc';

/**
 * Whether the folder has a `.git`, even a damaged one. An empty folder of that name is no repository: an agent's
 * sandbox may create one wherever the agent is started.
 */
export function isTopOfWorkTree(folder: string): boolean {
  const dotGit = join(folder, '.git');
  return existsSync(dotGit) && ignoreSystemError(() => readdirSync(dotGit))?.length !== 0;
}

/** A folder and those above it, nearest first, up to the top of the git work tree. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder || isTopOfWorkTree(folder) ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The folder that holds active.md, or in which it is to be created. */
export function findRoot(start: string = process.cwd()): string {
  const folders = foldersUpFrom(start);
  const nearest = (name: string) => folders.find((dir) => hasEntry(dir, name));
  return nearest(ACTIVE) ?? nearest('package.json') ?? findWorkTree(start) ?? start;
}

/** A link counts even if its target is missing. */
function hasEntry(folder: string, name: string): boolean {
  return !!ignoreSystemError(() => lstatSync(join(folder, name), { throwIfNoEntry: false }));
}

/** Outside git, nothing shows that a folder above belongs to the same project, so `init` stays where it is. */
export function findRootToSetUp(): string {
  return findWorkTree(process.cwd()) ? findRoot() : process.cwd();
}

/** A line for a command that has created files in the root, if that is not the working folder. */
export function formatRootIfElsewhere(root: string, what: string): string[] {
  return root === process.cwd() ? [] : [`${what} in ${root}, not in the working folder.`];
}

/** The folder of signal-task itself: the same from lib/, from dist/ and from a vendored copy. */
export function findProgramFolder(): string {
  return foldersUpFrom(__dirname).find((folder) => existsSync(join(folder, 'bin', 'task.js'))) ?? __dirname;
}

/** The top of the git work tree around a folder, found without starting git. */
export function findWorkTree(folder: string): string | undefined {
  return foldersUpFrom(folder).find(isTopOfWorkTree);
}

/** A relative path with forward slashes, as git, npm scripts and hooks take it on every system. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/');
}

/** Refuses where a file exists only in another letter case: macOS and Windows cannot have both. */
export function rejectWrongCase(root: string, name: string): void {
  if (existsSync(join(root, name))) return;
  const twin = readdirSync(root).find((entry) => entry !== name && entry.toLowerCase() === name.toLowerCase());
  if (twin) throw new Failure('CONFIG', `Found ${twin}, but the name must be ${name}.`, `Rename it to ${name}.`);
}

/** The tasks are then elsewhere. An empty list would be untrue, and a new one would give their ids out again. */
export function rejectBrokenLink(root: string, name: string): void {
  const path = join(root, name);
  const target = !existsSync(path) && ignoreSystemError(() => readlinkSync(path));
  if (!target) return;
  throw new Failure(
    'FILE:1',
    `${name} is a link to ${target}, which is missing.`,
    'Delete the link, and put a copy of that file in its place. Another clone or worktree may have it.',
  );
}
