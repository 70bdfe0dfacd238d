// Lists the lines of INTENT.md for the hook, which quotes those that are new outside the goal.

import type { IntentLine } from '../watch/snapshot';
import { findGoal } from './goal';
import { isTemplateLine, parseIntent, sidesOfConflict } from './intent';

/**
 * While the file is empty, as when an editor saves it, or has a conflict, which may be aborted, the earlier lines stay.
 * A conversation that begins during a conflict has none, and starts from the lines of both sides.
 */
export function linesOfIntent(intent: string, earlier: IntentLine[] | undefined): IntentLine[] {
  const sides = sidesOfConflict(intent);
  if (sides) return earlier ?? [sides.ours, sides.theirs].flatMap(listLines);
  return intent.trim() ? listLines(intent) : (earlier ?? []);
}

/** A formatter may rewrite headings and breaks. So each heading is given in the form `## Name`, and no break is. */
function listLines(intent: string): IntentLine[] {
  const parsed = parseIntent(intent);
  const goal = findGoal(parsed);
  const goalLines = new Set(goal.lines);
  const headingAt = new Map(parsed.headings.map((heading) => [heading.at, heading]));
  const lines: IntentLine[] = [];
  let name = '';
  for (let at = 0; at < parsed.lines.length; at = headingAt.get(at)?.body ?? at + 1) {
    const heading = headingAt.get(at);
    if (heading?.kind === 'markdown') {
      name = heading.name;
      const text = `${'#'.repeat(heading.level)} ${name}`;
      lines.push({ text, heading: name, isInGoal: heading === goal.heading || goalLines.has(text) });
    } else if (heading?.kind !== 'break') {
      const text = parsed.lines[at] ?? '';
      lines.push({ text, heading: name, isInGoal: goalLines.has(text.trim()) });
    }
  }
  return lines.filter(({ text }) => !isTemplateLine(text.trim()));
}
