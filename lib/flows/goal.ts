// Finds the goal in INTENT.md, and cuts it to the length that the agent is sent.

import { clip, printable } from '../signal';
import { INTENT } from '../system/root';
import type { Heading } from '../tasks/read/model';
import {
  formatIntentConflict,
  isTemplateLine,
  type ParsedIntent,
  parseIntent,
  readIntent,
  sidesOfConflict,
} from './intent';

const LONGEST_GOAL = 600;

/** For `goal`, this takes `Our goals`, `1. Goal for May` or `Goal: ship v2`, but not `Non-goals` or `Previous goal`. */
function headingPattern(noun: string): RegExp {
  const adjectives = '(?:(?:the|our|my|main|current|overall|primary|project|product)\\s+)*';
  const ending = '(?:$|[:：–—-][*_\\s]*(.*)|\\s(?=(?:for|of|and|&)\\s|statement))';
  return new RegExp(`^[^a-z]*${adjectives}(?:${noun})s?[*_\\s]*${ending}`, 'i');
}

/** The second kind of heading counts only where the first has no text. */
const GOAL_NOUNS = ['goal', 'vision|purpose|objective|mission'];

/** Where the two sides of a conflict state different goals, neither counts, and the earlier goal stays. */
export function goalOf(intent: string, readEarlier: () => string[]): string[] {
  const linesIn = (text: string) => findGoal(parseIntent(text)).lines;
  const sides = sidesOfConflict(intent);
  if (!sides) return linesIn(intent);
  const ours = linesIn(sides.ours);
  return ours.join('\n') === linesIn(sides.theirs).join('\n') ? ours : readEarlier();
}

/** The section that states the goal, or else the file's start. The template's lines are left out. */
export function findGoal(parsed: ParsedIntent): { lines: string[]; heading?: Heading } {
  const textOf = (part: string[]) => part.map((line) => line.trim()).filter((line) => !isTemplateLine(line));
  for (const pattern of GOAL_NOUNS.map(headingPattern)) {
    // Of several headings that match, the outermost counts. `### Goal` may be under `## Earlier plans`.
    const [heading] = parsed.headings.filter(({ name }) => pattern.test(name)).sort((a, b) => a.level - b.level);
    const lines = heading ? textOf(readSection(parsed, heading, pattern)) : [];
    if (lines.length > 0) return { lines, heading };
  }
  return { lines: startOf(textOf(parsed.lines)) };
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

/** It includes the first line that does not fit, so that `clipGoal` ends in an ellipsis. */
function startOf(lines: string[]): string[] {
  return lines.slice(0, countWithinLimit(lines) + 1);
}

/** The words after the heading's colon, and then the lines under it. */
function readSection({ lines, headings }: ParsedIntent, goal: Heading, pattern: RegExp): string[] {
  const inHeading = pattern.exec(goal.name)?.[1] ?? '';
  // `# Goal: ship v2` may be the file's title, and its subheadings may be about anything.
  const next = headings.find(({ at, level }) => at > goal.at && (inHeading !== '' || level <= goal.level));
  return [inHeading, ...lines.slice(goal.body, next?.at)];
}
