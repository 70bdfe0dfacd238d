// Reads the goal from INTENT.md. That file's age is measured in age/.

import { join } from 'node:path';
import { clip, Failure, isExpected, printable, redactedLines } from '../signal';
import { readIfPresent } from '../system/files';
import { INTENT } from '../system/root';
import { decode } from '../tasks/encoding';
import { joinLines, splitLines } from '../tasks/lines';
import { readHeading } from '../tasks/read/headings';
import { describeLines, frontMatterLength } from '../tasks/read/hidden';
import { takeSide } from '../tasks/read/markers';
import type { Heading } from '../tasks/read/model';
import { INTENT_TEMPLATE } from '../templates';

const LONGEST_GOAL = 600;

/** No command fails because of it, so a file that cannot be read counts as empty. */
export function readIntent(root: string): string {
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

/** For `goal`, this takes `Our goals`, `1. Goal for May` or `Goal: ship v2`, but not `Non-goals` or `Previous goal`. */
function headingPattern(noun: string): RegExp {
  const adjectives = '(?:(?:the|our|my|main|current|overall|primary|project|product)\\s+)*';
  const ending = '(?:$|[:：–—-][*_\\s]*(.*)|\\s(?=(?:for|of|and|&)\\s|statement))';
  return new RegExp(`^[^a-z]*${adjectives}(?:${noun})s?[*_\\s]*${ending}`, 'i');
}

/** The second kind of heading counts only where the first has no text. */
const GOAL_NOUNS = ['goal', 'vision|purpose|objective|mission'];

const COMMENT = /<!--(?:(?!<!--).)*?-->/gs;

/** One line if the file has a git conflict. Markers in a fence are only an example. */
export function formatIntentConflict(intent: string): string[] {
  if (!intent.includes('<<<<<<<')) return [];
  try {
    describeLines(splitLines(intent), INTENT);
    return [];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return error.token.includes(':CONFLICT:') ? [`${error.lines[0]} Resolve them by hand.`] : [];
  }
}

/** Where the two sides of a conflict state different goals, neither counts, and the earlier goal stays. */
export function goalOf(intent: string, readEarlier: () => string[]): string[] {
  if (formatIntentConflict(intent).length === 0) return findGoal(intent);
  const goalOfSide = (side: 'ours' | 'theirs') => findGoal(joinLines(takeSide(splitLines(intent), side)));
  const ours = goalOfSide('ours');
  return ours.join('\n') === goalOfSide('theirs').join('\n') ? ours : readEarlier();
}

/** The lines of the section that states the goal, or else the file's start. The template's lines are left out. */
function findGoal(intent: string): string[] {
  const lines = withoutHiddenText(redactedLines(intent));
  const template = new Set(INTENT_TEMPLATE.split('\n'));
  const textOf = (part: string[]) => part.map((line) => line.trim()).filter((line) => !template.has(line));
  const headings = readHeadingsOf(lines);
  for (const noun of GOAL_NOUNS) {
    const section = textOf(findSection(lines, headings, headingPattern(noun)));
    if (section.length > 0) return section;
  }
  return startOf(textOf(lines));
}

export function formatGoal(root: string, readEarlier: () => string[]): string[] {
  const intent = readIntent(root);
  const goal = clipGoal(goalOf(intent, readEarlier));
  return [...(goal ? [`The goal, from ${INTENT}: ${goal}`] : []), ...formatIntentConflict(intent)];
}

/** As much of the goal as the agent is sent, in one line. */
export function clipGoal(lines: string[]): string {
  return clip(lines.join(' '), LONGEST_GOAL);
}

/** The lines that `clipGoal` cuts or leaves out. */
export function linesPastClip(lines: string[]): string[] {
  return lines.slice(countWithinLimit(lines));
}

/** How many lines fit whole in the length of a goal. */
function countWithinLimit(lines: string[]): number {
  let length = 0;
  for (const [i, line] of lines.entries()) {
    length += printable(i === 0 ? line : ` ${line}`).length;
    if (length > LONGEST_GOAL) return i;
  }
  return lines.length;
}

/** Without front matter and comments. */
function withoutHiddenText(lines: string[]): string[] {
  const body = lines.slice(frontMatterLength(lines.map((text) => ({ text }))));
  return body.join('\n').replace(COMMENT, '').split('\n');
}

/** It includes the first line that does not fit, so that `clipGoal` ends in an ellipsis. */
function startOf(lines: string[]): string[] {
  return lines.slice(0, countWithinLimit(lines) + 1);
}

/** Of several headings that match, the outermost counts. `### Goal` may be under `## Earlier plans`. */
function findSection(lines: string[], headings: Heading[], pattern: RegExp): string[] {
  const [goal] = headings.filter(({ name }) => pattern.test(name)).sort((a, b) => a.level - b.level);
  if (!goal) return [];
  const inHeading = pattern.exec(goal.name)?.[1] ?? '';
  // `# Goal: ship v2` may be the file's title, and its subheadings may be about anything.
  const next = headings.find(({ at, level }) => at > goal.at && (inHeading !== '' || level <= goal.level));
  return [inHeading, ...lines.slice(goal.body, next?.at)];
}

/** Empty if the file has an unclosed fence. */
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
