// Reads the goal from INTENT.md. That file's age is measured in age/.

import { join } from 'node:path';
import { clip, isExpected, redactedLines } from '../signal';
import { readIfPresent } from '../system/files';
import { INTENT } from '../system/root';
import { decode } from '../tasks/encoding';
import { joinLines } from '../tasks/lines';
import { readHeading } from '../tasks/read/headings';
import { describeLines } from '../tasks/read/hidden';
import type { Heading } from '../tasks/read/model';
import { INTENT_TEMPLATE } from '../templates';

const LONGEST_GOAL = 600;

/** No command fails because of it, so a file that cannot be read counts as empty. */
function readIntent(root: string): string {
  try {
    return joinLines(decode(readIfPresent(join(root, INTENT)) ?? Buffer.alloc(0), INTENT));
  } catch (error) {
    if (isExpected(error)) return '';
    throw error;
  }
}

/** A new template has the state FRESH although it states no goal, so its age alone would mislead. */
export function templateNotice(root: string): string[] {
  const isTemplate = readIntent(root).replace(/\s/g, '') === INTENT_TEMPLATE.replace(/\s/g, '');
  return isTemplate ? [`${INTENT} is still the template that \`init\` wrote, and states no goal.`] : [];
}

/** `Goal`, `Our goals`, `1. Goal for May` or `Goal: ship v2`, but not `Non-goals` or `Previous goal`. */
const GOAL_HEADING =
  /^[^a-z]*(?:(?:the|our|my|main|current|overall|primary|project)\s+)*goals?[*_\s]*(?:$|[:：–—-][*_\s]*(.*)|\s(?=(?:for|of|and|&)\s))/i;

/** The section headed "Goal", or else the file's start, without the template's lines. */
export function formatGoal(root: string): string[] {
  const lines = redactedLines(readIntent(root));
  const template = new Set(INTENT_TEMPLATE.split('\n'));
  const textOf = (part: string[]) => part.flatMap((line) => (template.has(line.trim()) ? [] : line.trim())).join(' ');
  const goal = textOf(findGoalSection(lines)) || textOf(lines);
  return goal ? [`The goal, from ${INTENT}: ${clip(goal, LONGEST_GOAL)}`] : [];
}

/** Of several headings that name the goal, the outermost counts. `### Goal` may be under `## Earlier plans`. */
function findGoalSection(lines: string[]): string[] {
  const headings = readHeadingsOf(lines);
  const [goal] = headings.filter(({ name }) => GOAL_HEADING.test(name)).sort((a, b) => a.level - b.level);
  if (!goal) return [];
  const inHeading = GOAL_HEADING.exec(goal.name)?.[1] ?? '';
  // `# Goal: ship v2` may be the file's title, and its subheadings may be about anything.
  const next = headings.find(({ at, level }) => at > goal.at && (inHeading !== '' || level <= goal.level));
  return [inHeading, ...lines.slice(goal.body, next?.at)];
}

/** Empty if the file has an unclosed fence or a conflict. */
function readHeadingsOf(lines: string[]): Heading[] {
  try {
    const infos = describeLines(
      lines.map((text) => ({ text })),
      INTENT,
    );
    return infos.flatMap((_, at) => readHeading(infos, at) ?? []);
  } catch (error) {
    if (isExpected(error)) return [];
    throw error;
  }
}
