// Splits INTENT.md at its headings, for the hook, which quotes the lines that are new outside the goal.

import type { IntentSection } from '../watch/snapshot';
import { findGoal } from './goal';
import { isTemplateLine, type ParsedIntent } from './intent';

/**
 * While the file has a conflict, which may be aborted, the earlier sections stay. A conversation that begins during a
 * conflict has none, and starts from the sections of both sides.
 */
export function sectionsOf(versions: ParsedIntent[], earlier: IntentSection[] | undefined): IntentSection[] {
  const isConflicted = versions.length > 1;
  return isConflicted && earlier ? earlier : versions.flatMap(splitIntoSections);
}

/** A formatter may rewrite headings and breaks. So each heading is written as `## Name`, and `---` is left out. */
function splitIntoSections(parsed: ParsedIntent): IntentSection[] {
  const goalPositions = new Set(findGoal(parsed).map(({ at }) => at));
  const headingAt = new Map(parsed.headings.map((heading) => [heading.at, heading]));
  const sections: IntentSection[] = [{ name: '', lines: [] }];
  for (let at = 0; at < parsed.lines.length; at = headingAt.get(at)?.body ?? at + 1) {
    const heading = headingAt.get(at);
    if (heading?.kind === 'break') continue;
    let text = parsed.lines[at] ?? '';
    if (heading?.kind === 'markdown') {
      sections.push({ name: heading.name, lines: [] });
      text = `${'#'.repeat(heading.level)} ${heading.name}`;
    }
    if (!isTemplateLine(text.trim())) sections.at(-1)?.lines.push({ text, isInGoal: goalPositions.has(at) });
  }
  return sections;
}
