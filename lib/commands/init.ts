// `init`: sets a repository up. Every file is planned before any is written, so one invalid file changes nothing.

import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTaskFile } from '../flows/store';
import { pointToPermissions, warnOfIgnored, warnOfPublishing } from '../setup/advice';
import { HOSTS } from '../setup/hosts';
import { planSetup } from '../setup/plan';
import { findObsoleteBundles, VENDOR, VENDORED_PROGRAM } from '../setup/program';
import { ok, type Signal } from '../signal';
import { type Content, ignoreSystemError, readIfPresent } from '../system/files';
import { rewrite } from '../system/rewrite';
import { ACTIVE, findRootToSetUp, formatRootIfElsewhere, INTENT, rejectWrongCase } from '../system/root';
import { openWorkspace } from '../system/workspace';
import { type Args, SCRIPTED_COMMANDS, usageError } from './table';

export async function run({ words }: Args): Promise<Signal> {
  const hosts = [...new Set(words.map((word) => word.toLowerCase()))];
  const unknown = hosts.find((host) => !HOSTS.has(host));
  if (unknown !== undefined) throw usageError('init', `"${unknown}" is not a host.`);
  const workspace = openWorkspace({ root: findRootToSetUp() });
  const { root } = workspace;
  for (const name of [ACTIVE, INTENT]) rejectWrongCase(root, name);
  // This refuses a deleted file whose last commit has tasks. A new one in its place would hide them.
  if (!existsSync(join(root, ACTIVE))) await readTaskFile(workspace);

  const steps = planSetup(root, hosts, SCRIPTED_COMMANDS);
  // A dry run finds what is invalid and what needs writing, before any folder is created.
  const remarks: string[] = [];
  const changes = [...steps].flatMap(([name, step]) => {
    const path = join(root, name);
    const before = readIfPresent(path);
    const after = step(before, (line) => remarks.push(line));
    return after && !before?.equals(after) ? { name, path, step, verb: before ? 'Updated' : 'Created' } : [];
  });
  const apply = async (before: Content[]) => ({
    contents: changes.map(({ step }, i) => step(before[i], () => {})),
    result: undefined,
  });
  const folders = changes.map(({ path }) => dirname(path));
  await inFolders(folders, () => rewrite(changes, apply));

  const names = changes.map(({ name }) => name);
  const obsolete = steps.has(VENDORED_PROGRAM) ? findObsoleteBundles(root) : [];
  for (const name of obsolete) rmSync(join(root, name));

  return ok(`INIT:${changes.length + obsolete.length}`, [
    ...(changes.length > 0 ? formatRootIfElsewhere(root, 'These files are') : []),
    ...changes.map(({ verb, name }) => `${verb} ${name}`),
    ...obsolete.map((name) => `Removed ${name}`),
    ...remarks,
    ...(changes.length > 0 ? [`Commit these files${steps.has(VENDORED_PROGRAM) ? `, ${VENDOR} included` : ''}.`] : []),
    ...(await warnOfIgnored(workspace, names)),
    ...warnOfPublishing(root),
    ...hosts.flatMap((host) => HOSTS.get(host)?.needs ?? []),
    ...(hosts.length > 0 ? [pointToPermissions(root)] : []),
  ]);
}

/** Makes the folders that `action` needs, and removes the new ones if it fails. */
async function inFolders(folders: string[], action: () => Promise<void>): Promise<void> {
  const made: string[] = [];
  try {
    for (const folder of folders) {
      const first = mkdirSync(folder, { recursive: true });
      for (let dir = folder; first && dir.length >= first.length; dir = dirname(dir)) made.push(dir);
    }
    await action();
  } catch (error) {
    for (const folder of made.sort().reverse()) ignoreSystemError(() => rmdirSync(folder));
    throw error;
  }
}
