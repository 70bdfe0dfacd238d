// What the hook remembers of one conversation, so that it says each thing once, even where hooks run in parallel.
// It runs after every tool call. With nothing to say, it reads one small stamp and calls `stat` on three files.

import { join } from 'node:path';
import { MINUTE, now } from '../system/clock';
import { versionOfFile } from '../system/files';
import { ACTIVE, ARCHIVE, INTENT } from '../system/root';
import { openStamp, type StampFile } from '../system/stamps';
import { namedIds } from '../watch/tool-call';
import type { Memory, Occasion } from './report-changes';

const CHECK_AGE_EVERY = 5 * MINUTE;
const REPEAT_STALE_AFTER = 30 * MINUTE;

interface Stamp {
  /** While this lasts, the ages are not checked. */
  agePause?: { from: number; until: number };
  /** The versions of active.md, archive.md and INTENT.md that were last read. */
  version?: string;
  hasChangesToRepeat?: boolean;
}

/** With nowhere to save its stamps it would repeat itself at every call, so then it reports nothing. */
export class Conversation {
  private readonly stamp: StampFile<Stamp>;
  /** It grows with active.md, so it has a file of its own. The stamp's lock covers both. */
  private readonly memory: StampFile<Memory>;

  constructor(
    private readonly root: string,
    key: unknown[],
  ) {
    this.stamp = openStamp([root, ...key]);
    this.memory = openStamp([root, ...key, 'memory']);
  }

  get hasSnapshot(): boolean {
    return this.stamp.read()?.version !== undefined;
  }

  /** The notice of what has changed since the last event, or no lines. */
  async takeNotice(occasion: Occasion): Promise<string[]> {
    if (!this.mayHaveNews(occasion)) return [];
    const { reportChanges } = await import('./report-changes.js');
    const notice = await this.stamp.withLock(async () => {
      // Before the files are read, so that a save in between is noticed at the next event.
      const version = this.versionOfFiles();
      const { lines, memory } = await reportChanges(this.root, this.memory.read(), occasion);
      if (!this.memory.save(memory)) return [];
      this.stamp.save({ ...this.stamp.read(), version, hasChangesToRepeat: memory.toRepeat.length > 0 });
      return lines;
    });
    return notice ?? [];
  }

  /** True for one caller every five minutes, who is then to check the ages. */
  async claimAgeCheck(): Promise<boolean> {
    if (this.isAgePaused()) return false;
    return (await this.stamp.withLock(() => !this.isAgePaused() && this.pauseAge(CHECK_AGE_EVERY))) ?? false;
  }

  async recordStaleSaid(): Promise<void> {
    await this.stamp.withLock(() => this.pauseAge(REPEAT_STALE_AFTER));
  }

  private mayHaveNews({ call, reader }: Occasion): boolean {
    const { version, hasChangesToRepeat } = this.stamp.read() ?? {};
    // `list ID` changes no file, but its task is to be watched from now on.
    return (
      version !== this.versionOfFiles() || namedIds(call).length > 0 || (!!hasChangesToRepeat && reader !== 'unknown')
    );
  }

  private versionOfFiles(): string {
    return [ACTIVE, ARCHIVE, INTENT].map((name) => versionOfFile(join(this.root, name))).join(' ');
  }

  /** A clock that was set back ends the pause. */
  private isAgePaused(): boolean {
    const pause = this.stamp.read()?.agePause;
    return !!pause && pause.from <= now() && now() < pause.until;
  }

  private pauseAge(length: number): boolean {
    return this.stamp.save({ ...this.stamp.read(), agePause: { from: now(), until: now() + length } });
  }
}
