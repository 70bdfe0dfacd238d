// Finds the goal in INTENT.md, and cuts it to the length that the agent is sent.

import { clip, printable } from '../signal';
import { INTENT } from '../system/root';
import type { Heading } from '../tasks/read/model';
import { formatIntentConflict, isTemplateLine, type ParsedIntent, parseVersions, readIntent } from './intent';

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
export function goalOf(versions: ParsedIntent[], readEarlier: () => string[]): string[] {
  const [ours = [], theirs = ours] = versions.map((version) => findGoal(version).map(({ text }) => text));
  return ours.join('\n') === theirs.join('\n') ? ours : readEarlier();
}

/** A line of the goal, and its position in `ParsedIntent.lines`. */
interface GoalLine {
  text: string;
  at: number;
}

/** The section that states the goal, or else the file's start. The template's lines are left out. */
export function findGoal({ lines, headings }: ParsedIntent): GoalLine[] {
  const all = lines.map((line, at) => ({ text: line.trim(), at }));
  const isWritten = ({ text }: GoalLine) => !isTemplateLine(text);
  for (const noun of GOAL_NOUNS) {
    const section = findSection(all, headings, headingPattern(noun)).filter(isWritten);
    if (section.length > 0) return section;
  }
  return startOf(all.filter(isWritten));
}

export function formatGoal(root: string, readEarlier: () => string[]): string[] {
  const intent = readIntent(root);
  const goal = clipGoal(goalOf(parseVersions(intent), readEarlier));
  return [...(goal ? [`The goal, from ${INTENT}: ${goal}`] : []), ...formatIntentConflict(intent)];
}

/** As much of the goal as the agent is sent, in one line. */
export function clipGoal(lines: string[]): string {
  return clip(lines.join(' '), LONGEST_GOAL);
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
function startOf(lines: GoalLine[]): GoalLine[] {
  return lines.slice(0, countWithinLimit(lines.map(({ text }) => text)) + 1);
}

/** Of several headings that match, the outermost counts. `### Goal` may be under `## Earlier plans`. */
function findSection(lines: GoalLine[], headings: Heading[], pattern: RegExp): GoalLine[] {
  const [goal] = headings.filter(({ name }) => pattern.test(name)).sort((a, b) => a.level - b.level);
  if (!goal) return [];
  const inHeading = pattern.exec(goal.name)?.[1] ?? '';
  // `# Goal: ship v2` may be the file's title, and its subheadings may be about anything.
  const next = headings.find(({ at, level }) => at > goal.at && (inHeading !== '' || level <= goal.level));
  return [{ text: inHeading.trim(), at: goal.at }, ...lines.slice(goal.body, next?.at)];
}
