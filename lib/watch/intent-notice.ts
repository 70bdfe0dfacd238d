// Tells the agent that INTENT.md has changed. Only the goal is ever quoted, since any other line needs its context:
// `- Currency conversion` means the opposite below `Out of scope:`.

import { INTENT } from '../system/root';
import type { Change } from './changes';
import type { GitEffect } from './git-effect';

export const READ_INTENT_AGAIN = `${INTENT} has changed. Read it again before you go on.`;

/** It does not advise putting back what git has removed, which may be a rule that its owner has revoked. */
export function formatIntentChange(changes: Change[], gitEffect: GitEffect): string[] {
  if (!changes.some(({ part }) => part === 'intent')) return [];
  return gitEffect ? [READ_INTENT_AGAIN, `The git command may have changed ${INTENT}.`] : [READ_INTENT_AGAIN];
}
