// How often the hook checks the files' ages after a tool call, and how often it repeats STALE in one conversation.

import { MINUTE, now } from '../system/clock';
import { openStamp, type StampFile } from '../system/stamps';

const CHECK_AGE_EVERY = 5 * MINUTE;
const REPEAT_STALE_AFTER = 30 * MINUTE;

/** While a pause lasts, the ages are not checked. Where it cannot be saved, they are never checked. */
export class AgePause {
  private readonly stamp: StampFile<{ from: number; until: number }>;

  constructor(conversation: unknown[]) {
    this.stamp = openStamp([...conversation, 'age']);
  }

  /** True for one caller every five minutes, who is then to check the ages. */
  async claimCheck(): Promise<boolean> {
    if (this.isRunning()) return false;
    return (await this.stamp.withLock(() => !this.isRunning() && this.start(CHECK_AGE_EVERY))) ?? false;
  }

  async recordStaleSaid(): Promise<void> {
    await this.stamp.withLock(() => this.start(REPEAT_STALE_AFTER));
  }

  /** A clock that was set back ends the pause. */
  private isRunning(): boolean {
    const pause = this.stamp.read();
    return !!pause && pause.from <= now() && now() < pause.until;
  }

  private start(length: number): boolean {
    return this.stamp.save({ from: now(), until: now() + length });
  }
}
