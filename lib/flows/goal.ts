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

interface Goal {
  /** As much of it as the agent is sent, in one line. */
  text: string;
  /** The file says nothing besides `text`. */
  isWholeFile: boolean;
}

/** Where the two sides of a conflict state different goals, neither counts, and the earlier goal stays. */
export function goalOf(versions: ParsedIntent[], readEarlier: () => string): string {
  const [ours = '', theirs = ours] = versions.map((version) => findGoal(version).text);
  return ours === theirs ? ours : readEarlier();
}

/** What the agent is told of INTENT.md at a start. */
export function formatGoal(root: string, readEarlier: () => string): string[] {
  const intent = readIntent(root);
  const versions = parseVersions(intent);
  const goal = goalOf(versions, readEarlier);
  const conflict = formatIntentConflict(intent);
  const isAllSent = conflict.length === 0 && versions.every((version) => findGoal(version).isWholeFile);
  return [
    ...(goal ? [`The goal, from ${INTENT}: ${goal}`] : []),
    ...(isAllSent ? [] : [`Read the rest of ${INTENT} before you start.`]),
    ...conflict,
  ];
}

function findGoal(parsed: ParsedIntent): Goal {
  const { lines } = parsed;
  const sections = GOAL_NOUNS.flatMap((noun) => findSections(parsed, headingPattern(noun)));
  const section = sections.find(({ text }) => text.length > 0) ?? findFileStart(lines, sections);
  const whole = printable(section.text.join(' '));
  const outside = writtenLines([...lines.slice(0, section.start), ...lines.slice(section.end)]);
  return { text: clip(whole, LONGEST_GOAL), isWholeFile: whole.length <= LONGEST_GOAL && outside.length === 0 };
}

/** It stands in for a goal that has no heading. Text below an empty Goal section is about something else. */
function findFileStart(lines: string[], emptySections: Section[]): Section {
  const end = Math.min(lines.length, ...emptySections.map(({ start }) => start));
  return { start: 0, end, text: writtenLines(lines.slice(0, end)) };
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
