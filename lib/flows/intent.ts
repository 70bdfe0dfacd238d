// What INTENT.md says. Its age is age/'s job.

import { join } from 'node:path';
import { clip, isExpected, redactedLines } from '../signal';
import { readIfPresent } from '../system/files';
import { INTENT } from '../system/root';
import { decode } from '../tasks/encoding';
import { joinLines, splitLines } from '../tasks/lines';
import { describeLine } from '../tasks/read/markdown';
import { INTENT_TEMPLATE } from '../templates';

const LONGEST_GOAL = 600;

/** No command fails over it, so a file that cannot be read says nothing. */
function readIntent(root: string): string {
  try {
    return joinLines(decode(readIfPresent(join(root, INTENT)) ?? Buffer.alloc(0), INTENT));
  } catch (error) {
    if (isExpected(error)) return '';
    throw error;
  }
}

/** A template is as FRESH as a real goal, so its age alone would mislead. */
export function templateNotice(root: string): string[] {
  const isTemplate = readIntent(root).replace(/\s/g, '') === INTENT_TEMPLATE.replace(/\s/g, '');
  return isTemplate ? [`${INTENT} is still the template that \`init\` wrote, and states no goal.`] : [];
}

/** The section headed "Goal", or else the file's start, less whatever is left of the template. */
export function formatGoal(root: string): string[] {
  const lines = redactedLines(readIntent(root));
  const infos = lines.map(describeLine);
  const at = infos.findIndex(({ level, content }) => level > 0 && /\bgoals?\b/i.test(content));
  const end = infos.findIndex(({ level }, i) => i > at && level > 0 && level <= (infos[at]?.level ?? 0));
  const template = new Set(splitLines(INTENT_TEMPLATE).map(({ text }) => text));
  const textOf = (part: string[]) => part.flatMap((line) => (template.has(line.trim()) ? [] : line.trim())).join(' ');
  const goal = textOf(lines.slice(at + 1, end < 0 ? undefined : end)) || textOf(lines);
  return goal ? [`The goal, from ${INTENT}: ${clip(goal, LONGEST_GOAL)}`] : [];
}
