// Asks git about a merge: a conflicted file's versions, the text that git left, and the commits that were joined.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { readIfPresent, realPath } from './files';
import { allInOrder, GitError, ifGitFails, runGit } from './git';
import { findWorkTree } from './root';
import type { GitSession } from './workspace';

/** Git calls the three versions of a conflicted file its stages. */
type Stages<T> = Record<'base' | 'ours' | 'theirs', T>;
const NONE = Buffer.alloc(0);

/** The named files that git's index lists as conflicted. None where git cannot answer. */
export async function findUnmerged(git: GitSession, root: string, names: string[]): Promise<string[]> {
  // In a commit's hook, git sets this variable. No conflict is left then, but the usual index may be out of date.
  if (process.env.GIT_INDEX_FILE || !findWorkTree(root)) return [];
  const entries = await runGit(git, root, 'ls-files', '--unmerged', '-z', '--', ':/').catch(ifGitFails(''));
  const listed = new Set([...String(entries).matchAll(/\t([^\0]*)/g)].map(([, path = '']) => join(root, path)));
  return names.filter((name) => listed.has(join(root, name)) || listed.has(realPath(join(root, name))));
}

/** One file, as git sees it. */
export class TrackedFile {
  private readonly folder: string;
  private readonly name: string;

  constructor(
    private readonly session: GitSession,
    path: string,
  ) {
    const file = realPath(path);
    this.folder = dirname(file);
    this.name = basename(file);
  }

  private async git(...args: string[]): Promise<Buffer> {
    if (!findWorkTree(this.folder)) throw new GitError('there is no git repository here');
    return runGit(this.session, this.folder, ...args);
  }

  private async list(option: string): Promise<string> {
    return String(await this.git('ls-files', option, '--', `:(literal)${this.name}`));
  }

  private read(version: string): Promise<Buffer> {
    return this.git('cat-file', '--filters', `${version}:./${this.name}`);
  }

  /** As a checkout would write it. Empty if there is no such commit, or it lacks the file. */
  at(commit: string): Promise<Buffer> {
    return this.read(commit).catch(ifGitFails(NONE));
  }

  /** Undefined where git holds no conflict. A GitError where git cannot answer or does not track the file. */
  async unmerged(): Promise<Stages<Buffer> | undefined> {
    const index = await this.list('--stage');
    if (!index) throw new GitError('git has no history of it');
    // The index has the base at stage 1, ours at 2 and theirs at 3.
    const has = (stage: number) => index.includes(` ${stage}\t`);
    if (!has(2) && !has(3)) return undefined;
    const [base, ours, theirs] = await allInOrder([
      has(1) ? this.read(':1') : NONE,
      // An edit wins over a deletion: where one side deleted the file, the other's counts for both.
      this.read(has(2) ? ':2' : ':3'),
      this.read(has(3) ? ':3' : ':2'),
    ]);
    return { base, ours, theirs };
  }

  /** Whether `git checkout --merge` would bring a staged conflict back. Otherwise it just overwrites the file. */
  async canUnresolve(): Promise<boolean> {
    return (await this.list('--resolve-undo')) !== '';
  }

  /** Git writes no markers into a binary file, such as one in UTF-16. It leaves our version as it is. */
  async isBinary({ ours, theirs }: Stages<Buffer>): Promise<boolean> {
    const attribute = String(await this.git('check-attr', 'merge', '--', this.name));
    return /: (?:unset|binary)\n$/.test(attribute) || ours.includes(0) || theirs.includes(0);
  }

  /**
   * The commits of the merge that is under way, or else of the one that made HEAD. A squash records none. REBASE_HEAD
   * and the stash outlive their operation, so in a conflict the commit must also hold `theirVersion`.
   */
  async findMerge(theirVersion: Buffer | undefined): Promise<Stages<string> | undefined> {
    const names = ['MERGE_HEAD', 'CHERRY_PICK_HEAD'];
    if (theirVersion || (await this.findRebaseStart())) names.push('REBASE_HEAD');
    names.push(theirVersion ? 'stash' : 'HEAD^2');
    for (const theirs of names) {
      const version = await this.at(theirs);
      if (version === NONE || (theirVersion && !version.equals(theirVersion))) continue;
      const ours = theirs === 'HEAD^2' ? 'HEAD^1' : 'HEAD';
      if (theirs !== 'MERGE_HEAD' && theirs !== 'HEAD^2') return { base: `${theirs}^`, ours, theirs };
      const base = await this.git('merge-base', ours, theirs).catch(ifGitFails('none'));
      return { base: String(base).trim(), ours, theirs };
    }
    return undefined;
  }

  /** The tip of the branch when the rebase that is under way began. Not ORIG_HEAD, which any reset or stash moves. */
  async findRebaseStart(): Promise<string | undefined> {
    const gitFolder = await this.git('rev-parse', '--git-dir').catch(ifGitFails(undefined));
    if (!gitFolder) return undefined;
    const read = (backend: string) =>
      readIfPresent(resolve(this.folder, String(gitFolder).trim(), backend, 'orig-head'));
    return (read('rebase-merge') ?? read('rebase-apply'))?.toString().trim();
  }
}

/**
 * Has git merge the versions again, in a temporary repository. `git merge-file` would be simpler, but before git 2.44
 * it cannot use the histogram diff, which real merges do and which may cut the conflicts differently.
 */
export async function redoTextMerge(git: GitSession, versions: Stages<Buffer>, algorithm: string): Promise<Buffer> {
  const folder = mkdtempSync(join(tmpdir(), 'signal-task-'));
  const run = (...args: string[]) => runGit(git, folder, '-c', 'core.autocrlf=false', ...args);
  try {
    for (const [name, bytes] of Object.entries(versions)) {
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, 'file'), bytes);
    }
    await run('init', '--template=');
    await run('add', '--force', '.');
    const tree = String(await run('write-tree')).trim();
    const base = `${tree}:base`;
    const ours = `${tree}:ours`;
    const theirs = `${tree}:theirs`;
    await run('read-tree', '--reset', '-u', ours);
    // It exits with 1 on a conflict.
    const merge = ['merge-recursive', `--diff-algorithm=${algorithm}`, base, '--', ours, theirs];
    await run(...merge).catch((error: GitError) => {
      if (error.exitCode !== 1) throw error;
    });
    return readFileSync(join(folder, 'file'));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
