// The versions of a conflicted file that git keeps in its index.

import { basename, dirname } from 'node:path';
import { realPath } from './files';
import { GitError, git, together } from './git';
import { workTree } from './root';

/**
 * Base, ours and theirs, as a checkout would write them; the base is empty where both sides created the file.
 * Undefined where git holds no conflict. A GitError where git cannot answer or does not track the file.
 */
export async function unmergedVersions(path: string, seconds: number): Promise<[Buffer, Buffer, Buffer] | undefined> {
  const file = realPath(path);
  const [folder, name] = [dirname(file), basename(file)];
  if (!workTree(folder)) throw new GitError('there is no git repository here');
  const index = String(await git(folder, ['ls-files', '--stage', '--', `:(literal)${name}`], seconds));
  if (!index) throw new GitError('git has no history of it');
  const has = (stage: number) => index.includes(` ${stage}\t`);
  if (!has(2) || !has(3)) return undefined;
  const read = async (stage: number) =>
    has(stage) ? git(folder, ['cat-file', '--filters', `:${stage}:./${name}`], seconds) : Buffer.alloc(0);
  return together([read(1), read(2), read(3)]);
}
