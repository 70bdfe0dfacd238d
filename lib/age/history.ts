// What git knows of a file's last change, and of the work since.

import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt, realPath } from '../system/files';
import { GitError, git, together } from '../system/git';
import { ACTIVE, ARCHIVE, portablePath, workTree } from '../system/root';
import type { Workspace } from '../system/workspace';

export interface Change {
  time: number;
  /** Absent for an uncommitted edit, an untracked file, or a file in another repository than the root's. */
  commit?: string;
  /** A shallow clone cuts the history off here, so the real change may be older. */
  cutOff?: boolean;
}

export interface Commit {
  hash: string;
  time: number;
  parents: string[];
  /** The file's contents in each parent, then in the commit itself. */
  blobs: string[];
}

const LOG = '--no-color --no-renames --no-notes --no-ext-diff --no-relative --root --raw -c --no-abbrev'.split(' ');

export class History {
  private readonly asked = new Map<string, Promise<string>>();

  constructor(private readonly workspace: Workspace) {}

  /** Watched files often share a question, such as the count of commits since one that changed them all. */
  ask(folder: string, ...args: string[]): Promise<string> {
    const key = JSON.stringify([folder, args]);
    const answer = this.asked.get(key) ?? git(folder, args, this.workspace.gitSeconds).then(String);
    this.asked.set(key, answer);
    return answer;
  }

  /** Like `ask`, for a question about HEAD, which has an empty answer before the first commit. */
  private async askHistory(folder: string, ...args: string[]): Promise<string> {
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

  /** The commits that touch a file, newest first. */
  async log(top: string, file: string, ...options: string[]): Promise<Commit[]> {
    const path = `:(literal)${portablePath(top, file)}`;
    const text = await this.askHistory(top, 'log', ...LOG, '--format=%x00%H %at %P', ...options, '--', path);
    return text
      .split('\0')
      .slice(1)
      .map((entry) => {
        const [hash = '', seconds, ...parents] = entry.slice(0, entry.indexOf('\n')).trim().split(' ');
        const blobs = /^:[^\t]*/m.exec(entry)?.[0].match(/[0-9a-f]{40,}/g) ?? [];
        return { hash, time: Number(seconds) * 1000, parents, blobs };
      });
  }

  /** `files` are real paths. They are all given at once, so that one process can hash them. */
  async lastChange(file: string, files: string[]): Promise<Change> {
    const top = workTree(dirname(file));
    const edited = { time: statSync(file).mtimeMs };
    if (!top) return edited;
    const group = files.filter((other) => workTree(dirname(other)) === top);
    const [commit, hashes] = await together([this.lastCommit(top, file), this.ask(top, 'hash-object', '--', ...group)]);
    const blob = commit?.blobs.at(-1);
    if (!commit || !(blob === hashes.split('\n')[group.indexOf(file)] || (await this.isVerbatim(top, file, blob)))) {
      return edited;
    }
    const cutOff = await this.isCutOff(top, commit);
    return { time: commit.time, commit: top === workTree(this.workspace.root) ? commit.hash : undefined, cutOff };
  }

  /** Passes over commits that changed only the file's mode. */
  private async lastCommit(top: string, file: string, from = 'HEAD'): Promise<Commit | undefined> {
    const [commit] = await this.log(top, file, '-1', from);
    const unchangedFrom = commit && sameParent(commit);
    return unchangedFrom ? this.lastCommit(top, file, unchangedFrom) : commit;
  }

  /** A file committed with CRLF is unchanged, although today's `autocrlf` would store it differently. */
  private async isVerbatim(top: string, file: string, blob: string | undefined): Promise<boolean> {
    if (!readFileSync(file).includes('\r')) return false;
    return (await this.ask(top, 'hash-object', '--no-filters', '--', file)).trim() === blob;
  }

  /** Whether the commit has parents that a shallow clone hides. */
  async isCutOff(top: string, { hash, parents }: Commit): Promise<boolean> {
    if (parents.length > 0) return false;
    const dotGit = join(top, '.git');
    if (statSync(dotGit).isDirectory() && !existsSync(join(dotGit, 'shallow'))) return false;
    return /^tree \w+\nparent /.test(await this.ask(top, 'cat-file', 'commit', hash));
  }

  /** Pathspecs for all under the root but the given files and folders, and what their symlinks lead to. */
  allBut(names: string[]): string[] {
    const root = realPath(this.workspace.root);
    const paths = names
      .map((name) => resolve(root, name))
      .flatMap((path) => [path, attempt(() => realPath(path)) ?? path]);
    const inside = paths
      .map((path) => portablePath(root, path))
      .filter((path) => !/^\.\.(\/|$)/.test(path) && !isAbsolute(path));
    return ['--', '.', ...new Set(inside.map((path) => `:(exclude,literal)${path || '.'}`))];
  }

  private workPaths(): string[] {
    const { watch, ignore } = this.workspace.settings;
    return this.allBut([...watch.keys(), ACTIVE, ARCHIVE, ...ignore]);
  }

  /** The author dates of the commits that change something in `paths`, merges aside. */
  async commitTimes(paths: string[], ...range: string[]): Promise<{ hash: string; time: number }[]> {
    const options = ['--no-merges', '--full-history', '--format=%at', '--encoding=UTF-8'];
    const text = await this.askHistory(this.workspace.root, 'rev-list', ...options, ...range, ...paths);
    return [...text.matchAll(/^commit (\w+)\n(\d+)/gm)].map(([, hash = '', seconds]) => ({
      hash,
      time: Number(seconds) * 1000,
    }));
  }

  async workCommitsSince({ commit, time }: Change): Promise<number> {
    if (commit) return (await this.commitTimes(this.workPaths(), `${commit}..HEAD`)).length;
    const recent = await this.commitTimes(
      this.workPaths(),
      `--max-age=${Math.max(0, Math.floor(time / 1000))}`,
      'HEAD',
    );
    return recent.filter((work) => work.time > time).length;
  }

  /** Whether work that is not committed was done at or after `time`. */
  async uncommittedWorkSince(time: number): Promise<boolean> {
    const { root } = this.workspace;
    const options = ['--porcelain', '-z', '--no-branch', '--no-renames', '-uall', '--ignore-submodules=none'];
    const entries = (await this.ask(root, 'status', ...options, ...this.workPaths())).split('\0').filter(Boolean);
    return entries.some((entry) => {
      // A deletion, or a change in a submodule, has no time to go by. It counts.
      const stats = attempt(() => lstatSync(join(workTree(root) ?? root, entry.slice(3))));
      return !stats || stats.isDirectory() || stats.mtimeMs >= time;
    });
  }
}

/** The parent in which the file had the same contents, if there is one. */
export function sameParent({ parents, blobs }: Commit): string | undefined {
  return parents.find((_, i) => blobs.length > 0 && blobs[i] === blobs.at(-1));
}
