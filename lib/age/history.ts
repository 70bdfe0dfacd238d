// A file's last change, and the work since. It uses author dates and contents, not modification times, which a
// clone or a checkout resets.

import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { ignoreSystemError, realPath } from '../system/files';
import { allInOrder } from '../system/git';
import { ACTIVE, ARCHIVE, findWorkTree, portablePath } from '../system/root';
import type { Workspace } from '../system/workspace';
import { blobsOf, type Commit, Commits, changesFile, maxAge, sameParent } from './commits';
import { editTimeOf, hasUncommittedWork } from './uncommitted';

interface Change {
  time: number;
  /** Absent for an uncommitted edit, an untracked file, or a file in another repository than the root's. */
  commit?: string;
  /** A shallow clone cuts the history off here, so the real change may be older. */
  cutOff?: boolean;
}

/**
 * Starting git takes longer than its work does, and one log of this many commits usually has all that is needed.
 * Without it, `list` takes a fifth longer.
 */
const RECENT = 40;

/** The names as paths from the root, with what their symlinks lead to. Those outside the root are dropped. */
function pathsUnder(root: string, names: string[]): string[] {
  const paths = names
    .map((name) => resolve(root, name))
    .flatMap((path) => [path, ignoreSystemError(() => realPath(path)) ?? path]);
  const relative = [...new Set(paths)].map((path) => portablePath(root, path) || '.');
  return relative.filter((path) => !`${path}/`.startsWith('../') && !isAbsolute(path));
}

function excluding(paths: string[]): string[] {
  return ['--', '.', ...paths.map((path) => `:(exclude,literal)${path}`)];
}

/** Pathspecs for everything under the root but `ignore`. */
export function unignoredPaths({ root, settings }: Workspace): string[] {
  return excluding(pathsUnder(realPath(root), settings.ignore));
}

export class FileHistory {
  private readonly commits: Commits;
  private readonly root: string;
  private readonly top: string;
  private readonly ignored: string[];
  /** The files that record work. A change to them does not count as work. */
  private readonly records: string[];
  private readonly recent: Promise<Commit[]>;

  /** `files` are the real paths of all that will be asked about, so that one process can hash them. */
  constructor(
    { root, settings, git }: Workspace,
    private readonly files: string[],
  ) {
    this.commits = new Commits(git);
    this.root = realPath(root);
    this.top = findWorkTree(this.root) ?? this.root;
    this.ignored = pathsUnder(this.root, settings.ignore);
    this.records = pathsUnder(this.root, [...new Set([...settings.watch.keys(), ACTIVE, ARCHIVE])]);
    this.recent = this.readLinearHistory();
  }

  /** The latest commits, as far back as they form one line with no merge. */
  private async readLinearHistory(): Promise<Commit[]> {
    // `--sparse` keeps the commits that touch only ignored paths, so that the chain of parents has no gap.
    const options = [`-${RECENT}`, '--sparse', '--full-history', 'HEAD'];
    const log = await this.commits.log(this.root, ...options, ...excluding(this.ignored));
    const end = log.findIndex(
      ({ hash, parents }, i) => parents.length > 1 || (i > 0 && log[i - 1]?.parents[0] !== hash),
    );
    return end < 0 ? log : log.slice(0, end);
  }

  /** Undefined where no commit holds the file as it is now. */
  async lastChange(file: string): Promise<Change | undefined> {
    const top = findWorkTree(dirname(file));
    const group = this.files.filter((other) => findWorkTree(dirname(other)) === top);
    const [recent, hashes] = await allInOrder([
      this.recent,
      top && this.commits.ask(top, 'hash-object', '--', ...group),
    ]);
    if (!top || !hashes) return undefined;

    const path = portablePath(top, file);
    const recentChange = top === this.top ? recent.find((one) => changesFile(one, path)) : undefined;
    // HEAD is asked first. To search the history for a file that was never committed, git would walk all of it.
    const blob = recentChange ? blobsOf(recentChange, path)?.at(-1) : await this.commits.blobInHead(top, path);
    const isCommitted =
      blob === hashes.split('\n')[group.indexOf(file)] || (await this.isStoredWithCrlf(top, file, blob));
    const last = isCommitted && (recentChange ?? (await this.lastCommit(top, path)));
    if (!last) return undefined;
    const commit = await this.newestChange(top, path, last);
    const cutOff = await this.commits.isCutOff(top, commit);
    return { time: commit.time, commit: top === this.top ? commit.hash : undefined, cutOff };
  }

  /**
   * A rebase can put an old edit on top of a newer one: mine from 09:00, replayed at 14:00 onto main's from 13:50.
   * The file holds both, so it last changed at 13:50.
   */
  private async newestChange(top: string, path: string, last: Commit): Promise<Commit> {
    if (last.committed <= last.time) return last;
    const below = await this.commits.log(top, '-c', maxAge(last.time), last.hash, '--', `:(literal)${path}`);
    const isNewer = (one: Commit, than: Commit) =>
      changesFile(one, path) && one.time > than.time && one.time <= last.committed;
    return below.reduce((newest, one) => (isNewer(one, newest) ? one : newest), last);
  }

  /** Skips commits that changed only the file's mode. */
  private async lastCommit(top: string, path: string, from = 'HEAD'): Promise<Commit | undefined> {
    const [commit] = await this.commits.log(top, '-1', '-c', from, '--', `:(literal)${path}`);
    const unchangedFrom = commit && sameParent(commit, path);
    return unchangedFrom ? this.lastCommit(top, path, unchangedFrom) : commit;
  }

  /** A file committed with CRLF is unchanged, although today's `autocrlf` would store it differently. */
  private async isStoredWithCrlf(top: string, file: string, blob: string | undefined): Promise<boolean> {
    if (!blob || !readFileSync(file).includes('\r')) return false;
    return (await this.commits.ask(top, 'hash-object', '--no-filters', '--', file)).trim() === blob;
  }

  private get workPaths(): string[] {
    return excluding([...this.ignored, ...this.records]);
  }

  async workCommitsSince({ commit, time }: Change): Promise<number> {
    if (!commit) return this.commits.countAfter(this.root, time, this.workPaths);
    const recent = await this.recent;
    const at = recent.findIndex(({ hash }) => hash === commit);
    if (at < 0) return this.commits.count(this.root, `${commit}..HEAD`, ...this.workPaths);
    const records = this.records.map((path) => `${portablePath(this.top, join(this.root, path))}/`.normalize());
    const isWork = (path: string) => !records.some((record) => `${path}/`.startsWith(record));
    return recent.slice(0, at).filter((later) => [...later.changes.keys()].some(isWork)).length;
  }

  hasUncommittedWorkSince(file: string, change: Change): Promise<boolean> {
    return hasUncommittedWork(this.commits, this.root, this.workPaths, editTimeOf(file, change.time));
  }
}
