// Finds the goal in INTENT.md, and cuts it to the length that the agent is sent.

import { clip, printable } from '../signal';
import { INTENT } from '../system/root';
import { formatIntentConflict, type ParsedIntent, parseVersions, readIntent, writtenLines } from './intent';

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
  const [ours = [], theirs = ours] = versions.map((version) => findGoal(version).goal);
  return ours.join('\n') === theirs.join('\n') ? ours : readEarlier();
}

/** The section that states the goal. Without one, it is the file's start, up to any such section that is empty. */
function findGoal(parsed: ParsedIntent): { goal: string[]; hasOtherText: boolean } {
  const { lines } = parsed;
  const sections = GOAL_NOUNS.flatMap((noun) => findSections(parsed, headingPattern(noun)));
  const section = sections.find(({ text }) => text.length > 0);
  if (section) {
    const outside = [...lines.slice(0, section.start), ...lines.slice(section.end)];
    return { goal: section.text, hasOtherText: writtenLines(outside).length > 0 };
  }
  const goal = startOf(writtenLines(lines.slice(0, sections[0]?.start)));
  return { goal, hasOtherText: writtenLines(lines).length > goal.length };
}

/** What the agent is told of INTENT.md at a start. */
export function formatGoal(root: string, readEarlier: () => string[]): string[] {
  const intent = readIntent(root);
  const versions = parseVersions(intent);
  const goal = clipGoal(goalOf(versions, readEarlier));
  const conflict = formatIntentConflict(intent);
  const isAllSent = conflict.length === 0 && !versions.some(saysMoreThanIsSent);
  return [
    ...(goal ? [`The goal, from ${INTENT}: ${goal}`] : []),
    ...(isAllSent ? [] : [`Read the rest of ${INTENT} before you start.`]),
    ...conflict,
  ];
}

function saysMoreThanIsSent(parsed: ParsedIntent): boolean {
  const { goal, hasOtherText } = findGoal(parsed);
  return hasOtherText || countWithinLimit(goal) < goal.length;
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
function startOf(lines: string[]): string[] {
  return lines.slice(0, countWithinLimit(lines) + 1);
}

interface Section {
  /** The position of its heading. */
  start: number;
  /** The position after its last line. */
  end: number;
  text: string[];
}

/** Of the headings that match, only the outermost count. `### Goal` may be under `## Earlier plans`. */
function findSections({ lines, headings }: ParsedIntent, pattern: RegExp): Section[] {
  const matching = headings.filter(({ name }) => pattern.test(name));
  const outermost = matching.filter(({ level }) => !matching.some((other) => other.level < level));
  return outermost.map((goal) => {
    const inHeading = pattern.exec(goal.name)?.[1] ?? '';
    // `# Goal: ship v2` may be the file's title, and its subheadings may be about anything.
    const next = headings.find(({ at, level }) => at > goal.at && (inHeading !== '' || level <= goal.level));
    const end = next?.at ?? lines.length;
    return { start: goal.at, end, text: writtenLines([inHeading, ...lines.slice(goal.body, end)]) };
  });
}
