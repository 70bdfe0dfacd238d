// The warnings and hints of `init`, about things that it leaves for the user to decide.

import { join } from 'node:path';
import { readIfPresent } from '../system/files';
import { ifGitFails, runGit } from '../system/git';
import { ACTIVE, findWorkTree, INTENT, portablePath } from '../system/root';
import { readManifest } from '../system/settings';
import type { Workspace } from '../system/workspace';
import { findProgramPath } from './program';

/** npm publishes every file of a package that does not say otherwise. */
export function warnOfPublishing(root: string): string[] {
  const manifest = readManifest(root);
  const ignored = String(readIfPresent(join(root, '.npmignore')) ?? readIfPresent(join(root, '.gitignore')) ?? '');
  const entries = ignored.split('\n').map((line) => line.trim().replace(/^\//, ''));
  const shipped = [ACTIVE, INTENT].filter((name) => !entries.includes(name));
  if (manifest.private || manifest.files || shipped.length === 0) return [];
  // A new .npmignore is no cure: npm would then disregard .gitignore, and publish files such as .env.
  const advice =
    'Set "private" or "files" in package.json. "files" overrides .gitignore, so list no folder that holds a private file.';
  return [`Warning: \`npm publish\` would ship ${shipped.join(' and ')}. ${advice}`];
}

/** A file that git ignores is missing from every other clone and worktree. */
export async function warnOfIgnored({ root, git }: Workspace, names: string[]): Promise<string[]> {
  if (names.length === 0 || !findWorkTree(root)) return [];
  // Git exits with 1 where it ignores none of them. A git error does not fail a finished setup.
  const output = await runGit(git, root, 'check-ignore', '--', ...names).catch(ifGitFails(''));
  const ignored = String(output).split('\n').filter(Boolean);
  const advice = 'Other clones will lack them. Commit only those that hold no key and no private setting.';
  return ignored.length > 0 ? [`Warning: git ignores ${ignored.join(', ')}. ${advice}`] : [];
}

/** No permission is ever written, because `complete` runs `verify`, which may be any command. */
export function pointToPermissions(root: string): string {
  const program = portablePath(process.cwd(), join(root, findProgramPath(root)));
  return `With nobody there to approve commands, allow the task scripts first: see \`node ${program} help init\`.`;
}
