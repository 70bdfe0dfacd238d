// What the hook remembers of one conversation, so that it reports each change once, even where hooks run in parallel.
// It runs after every tool call. With nothing to say, it reads one small stamp and calls `stat` on three files.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ignoreSystemError, versionOfFile } from '../system/files';
import { ACTIVE, ARCHIVE, INTENT } from '../system/root';
import { openStamp, type StampFile } from '../system/stamps';
import { READ_INTENT_AGAIN } from '../watch/intent-notice';
import { joinCalls, NO_CALL, namedIds, type ToolCall } from '../watch/tool-call';
import type { Memory, Occasion } from './report-changes';

/** A memory that another version has saved in another shape counts as missing. */
const MEMORY_FORMAT = 6;

const READ_AGAIN = [
  { name: ACTIVE, line: `${ACTIVE} has changed. Run \`list\` to see what it says now.` },
  { name: INTENT, line: READ_INTENT_AGAIN },
];

interface Stamp {
  /** The versions of active.md, archive.md and INTENT.md that were last read. */
  version?: string;
  hasChangesToRepeat?: boolean;
  /** What the calls since then have run, where the host would have dropped their notice. */
  postponed?: ToolCall;
}

/** With nowhere to save its stamps it would repeat itself at every call, so then it reports nothing. */
export class Conversation {
  private readonly stamp: StampFile<Stamp>;
  /** It grows with active.md, so it has a file of its own. The stamp's lock covers both. */
  private readonly memory: StampFile<Memory & { format: number }>;

  constructor(
    private readonly root: string,
    key: unknown[],
  ) {
    this.stamp = openStamp(key);
    this.memory = openStamp([...key, 'memory']);
  }

  get hasSnapshot(): boolean {
    return this.stamp.read()?.version !== undefined;
  }

  /** The goal at the last event. */
  readGoal(): string {
    return this.readMemory()?.snapshot?.goal ?? '';
  }

  /** The notice of what has changed since the last event, or no lines. */
  async takeNotice(occasion: Occasion): Promise<string[]> {
    if (!this.mayHaveNews(occasion)) return [];
    const notice = await this.stamp.withLock(async () => {
      // Before the files are read, so that a save in between is noticed at the next event.
      const version = this.versionOfFiles();
      const { lines, memory } = await this.compareWithMemory({ ...occasion, call: this.withPostponed(occasion.call) });
      if (!this.memory.save({ ...memory, format: MEMORY_FORMAT })) return [];
      this.stamp.save({ version, hasChangesToRepeat: memory.toRepeat.length > 0 });
      return lines;
    });
    return notice ?? [];
  }

  /** The next notice then still knows that `git stash && npm test` has run git, although the tests failed. */
  async postpone(call: ToolCall): Promise<void> {
    if (call.commands.length === 0 && !call.gitEffect) return;
    // The input and the output may hold keys, so they are never saved.
    const toSave = { ...call, input: undefined, output: undefined };
    await this.stamp.withLock(() => this.stamp.save({ ...this.stamp.read(), postponed: this.withPostponed(toSave) }));
  }

  private withPostponed(call: ToolCall): ToolCall {
    return joinCalls({ ...NO_CALL, ...this.stamp.read()?.postponed }, call);
  }

  private mayHaveNews({ call, reader, isStart }: Occasion): boolean {
    const { version, hasChangesToRepeat, postponed } = this.stamp.read() ?? {};
    if (postponed || version !== this.versionOfFiles() || (isStart && !this.readMemory())) return true;
    // `list ID` changes no file, but its task is to be watched from now on.
    return namedIds(call).length > 0 || (!!hasChangesToRepeat && reader !== 'unknown');
  }

  /** A memory that is missing, of another version or damaged is replaced. The agent then has to read the files. */
  private async compareWithMemory(occasion: Occasion): Promise<{ lines: string[]; memory: Memory }> {
    const { reportChanges, startMemory } = await import('./report-changes.js');
    const saved = this.readMemory();
    const report = saved && (await reportChanges(this.root, saved, occasion).catch(() => undefined));
    if (report) return report;
    const changed = occasion.isStart ? [] : READ_AGAIN.filter(({ name }) => this.hasChanged(name, occasion));
    return { lines: changed.map(({ line }) => line), memory: await startMemory(this.root, occasion.call) };
  }

  private readMemory(): Memory | undefined {
    const saved = this.memory.read();
    return saved?.format === MEMORY_FORMAT ? saved : undefined;
  }

  /** Whether a file has changed, as far as that can be told without the memory. A missing file counts as unchanged. */
  private hasChanged(name: string, { transcript }: Occasion): boolean {
    const path = join(this.root, name);
    const version = versionOfFile(path);
    if (!version) return false;
    const versionsLastRead = this.stamp.read()?.version;
    if (typeof versionsLastRead === 'string') return !versionsLastRead.includes(version);
    // The stamp is gone too. The host has created its transcript when the conversation began.
    return !!transcript && isChangedSinceCreationOf(path, transcript);
  }

  private versionOfFiles(): string {
    return [ACTIVE, ARCHIVE, INTENT].map((name) => versionOfFile(join(this.root, name))).join(' ');
  }
}

function isChangedSinceCreationOf(path: string, other: string): boolean {
  return ignoreSystemError(() => statSync(path).ctimeMs > statSync(other).birthtimeMs) ?? false;
}
