// Runs git's history commands, and parses their output.
// Merges need extra handling, because the commit that last touched a file often did not change its contents.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { GitError, runGit } from '../system/git';
import type { GitSession } from '../system/workspace';

export interface Commit {
  hash: string;
  /** The author date, which a rebase keeps. */
  time: number;
  /** The committer date, which a rebase moves. */
  committed: number;
  parents: string[];
  /** Path from the top of the work tree, in NFC → its blob in each parent, then in this commit. */
  changes: Map<string, string[]>;
}

const LOG = '-z --raw --root --no-abbrev --no-color --no-renames --no-notes --no-ext-diff'.split(' ');

/** On macOS git gives names in Unicode's NFC form, while the disk may have them in NFD. */
export function blobsOf({ changes }: Commit, path: string): string[] | undefined {
  return changes.get(path.normalize());
}

/** The parent in which the file had the same contents, if there is one. Then only its mode changed, or nothing. */
export function sameParent(commit: Commit, path: string): string | undefined {
  const blobs = blobsOf(commit, path) ?? [];
  return commit.parents.find((_, i) => blobs[i] === blobs.at(-1));
}

export function changesFile(commit: Commit, path: string): boolean {
  return blobsOf(commit, path) !== undefined && !sameParent(commit, path);
}

/** The option that stops git at commits whose committer date is before `time`. */
export function maxAge(time: number): string {
  return `--max-age=${Math.max(0, Math.floor(time / 1000))}`;
}

export class Commits {
  constructor(private readonly git: GitSession) {}

  async ask(folder: string, ...args: string[]): Promise<string> {
    return String(await runGit(this.git, folder, ...args));
  }

  /** Like `ask`, for a command on HEAD. Before the first commit its output is empty. */
  private async askOfHead(folder: string, ...args: string[]): Promise<string> {
    try {
      return await this.ask(folder, ...args);
    } catch (error) {
      const exitCode = (...check: string[]) =>
        this.ask(folder, ...check).then(
          () => 0,
          (failure: GitError) => failure.exitCode,
        );
      const unborn =
        error instanceof GitError &&
        error.exitCode === 128 &&
        (await exitCode('rev-parse', '-q', '--verify', 'HEAD')) === 1 &&
        (await exitCode('symbolic-ref', '-q', 'HEAD')) === 0;
      if (unborn) return '';
      throw error;
    }
  }

  /** Newest first. Git gives `HASH DATE DATE PARENTS`, then for each file `:MODES BLOBS STATUS` and its path. */
  async log(folder: string, ...args: string[]): Promise<Commit[]> {
    const words = (await this.askOfHead(folder, 'log', ...LOG, '--format=%H %at %ct %P', ...args)).split('\0');
    const commits: Commit[] = [];
    for (let i = 0; i < words.length; i++) {
      const [first = '', ...rest] = (words[i] as string).trim().split(' ');
      if (first[0] === ':') {
        const blobs = rest.filter((word) => word.length >= 40);
        commits.at(-1)?.changes.set((words[++i] as string).normalize(), blobs);
      } else if (first) {
        const [time = 0, committed = 0] = rest.slice(0, 2).map((seconds) => Number(seconds) * 1000);
        commits.push({ hash: first, time, committed, parents: rest.slice(2), changes: new Map() });
      }
    }
    return commits;
  }

  /** The commits that change something in the given pathspecs, other than merges. */
  async touching(folder: string, ...args: string[]): Promise<Pick<Commit, 'hash' | 'time'>[]> {
    const text = await this.askOfHead(folder, 'rev-list', '--no-merges', '--full-history', '--format=%at', ...args);
    const found = [...text.matchAll(/^commit (\w+)\n(\d+)/gm)];
    return found.map(([, hash = '', seconds]) => ({ hash, time: Number(seconds) * 1000 }));
  }

  /** The work commits whose author date is after `time`. Git walks no further back than that. */
  async countAfter(folder: string, time: number, pathspecs: string[]): Promise<number> {
    const later = await this.touching(folder, maxAge(time), 'HEAD', ...pathspecs);
    return later.filter((commit) => commit.time > time).length;
  }

  /** The contents that HEAD has at a path. Undefined if it has no such file. */
  async blobInHead(top: string, path: string): Promise<string | undefined> {
    return /^\d+ blob (\w+)/.exec(await this.askOfHead(top, 'ls-tree', 'HEAD', '--', `:(literal)${path}`))?.[1];
  }

  /** How many commits `touching` would give. */
  async count(folder: string, ...args: string[]): Promise<number> {
    return Number(await this.ask(folder, 'rev-list', '--no-merges', '--full-history', '--count', ...args));
  }

  /** Whether the commit has parents that a shallow clone hides. */
  async isCutOff(top: string, { hash, parents }: Commit): Promise<boolean> {
    const dotGit = join(top, '.git');
    if (parents.length > 0 || (statSync(dotGit).isDirectory() && !existsSync(join(dotGit, 'shallow')))) return false;
    return /^tree \w+\nparent /.test(await this.ask(top, 'cat-file', 'commit', hash));
  }
}
