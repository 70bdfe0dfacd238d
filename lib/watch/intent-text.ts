// Finds the lines of INTENT.md that are new or reworded, outside the goal. Each section is compared with its own
// earlier version, because a line means one thing under `Format` and another under `Non-goals`.

import { exactKey } from '../tasks/compare';
import { pairByRules } from '../tasks/pairing';
import { quoteName } from '../tasks/show/details';
import { type Change, findNewLines } from './changes';
import type { IntentSection } from './snapshot';

export function findNewIntentText(before: IntentSection[] = [], after: IntentSection[] = []): Change[] {
  const earlierVersionOf = pairByRules(after, before, [
    // It is unchanged. This comes first because several sections may have one name.
    [(section) => `# ${section.name}\n${textsOf(section).join('\n')}`],
    [({ name }) => `# ${exactKey(name)}`],
    // It was renamed, and has kept one of its lines.
    [textsOf],
  ]);
  return after.flatMap((section) => {
    const outsideGoal = new Set(section.lines.flatMap(({ text, isInGoal }) => (isInGoal ? [] : text)));
    const place = section.name ? `under ${quoteName(section)}` : 'at the top';
    const edits = findNewLines(textsOf(earlierVersionOf.get(section)), textsOf(section), outsideGoal);
    return edits.map((edit): Change => ({ ...edit, part: 'intent text', place }));
  });
}

function textsOf(section: IntentSection | undefined): string[] {
  return section?.lines.map(({ text }) => text) ?? [];
}
