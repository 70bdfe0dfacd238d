// Reads INTENT.md. goal.ts finds the goal in it. Its age is measured in age/.

import { join } from 'node:path';
import { Failure, isExpected, redactedLines } from '../signal';
import { readIfPresent } from '../system/files';
import { INTENT } from '../system/root';
import { decode } from '../tasks/encoding';
import { joinLines, type Line, splitLines } from '../tasks/lines';
import { readHeading } from '../tasks/read/headings';
import { describeLines, frontMatterLength } from '../tasks/read/hidden';
import { takeSide } from '../tasks/read/markers';
import type { Heading } from '../tasks/read/model';
import { INTENT_TEMPLATE, sentencePatternOf } from '../templates';

const TEMPLATE_LINES = new Set(INTENT_TEMPLATE.split('\n'));
/** Code in backticks is matched too, so that a `<!--` in it opens no comment. */
const CODE_OR_COMMENT = /(`[^`\n]+`)|<!--(?:(?!<!--).)*?-->/gs;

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

/** The lines, trimmed, without those that are blank or come from the template. */
export function writtenLines(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter((line) => !TEMPLATE_LINES.has(line));
}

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

export function hasConflict(intent: string): boolean {
  return formatIntentConflict(intent).length > 0;
}

export interface ParsedIntent {
  /** Without secrets, front matter, comments and the template's sentences. */
  lines: string[];
  headings: Heading[];
}

/** What the file says: one version or, where it has a conflict, ours and theirs. */
export function parseVersions(intent: string): ParsedIntent[] {
  if (!hasConflict(intent)) return [parseIntent(intent)];
  const lines = splitLines(intent);
  return (['ours', 'theirs'] as const).map((side) => parseIntent(joinLines(takeSide(lines, side))));
}

function parseIntent(intent: string): ParsedIntent {
  const all = redactedLines(intent);
  const body = all.slice(frontMatterLength(all.map((text) => ({ text })))).join('\n');
  const template = new RegExp(`${sentencePatternOf(INTENT_TEMPLATE)} *`, 'g');
  const lines = body.replace(CODE_OR_COMMENT, '$1').replace(template, '').split('\n');
  return { lines, headings: readHeadingsOf(lines.map((text) => ({ text }))) };
}

/** A line that cannot be parsed, such as an unclosed fence or comment, hides the headings below it. */
function readHeadingsOf(lines: Line[]): Heading[] {
  try {
    const infos = describeLines(lines, INTENT);
    return infos.flatMap((_, at) => readHeading(infos, at) ?? []);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // The token has that line's number, as in `@@ERR:FILE:12@@`.
    const lineNumber = Number(/\d+/.exec(error.token));
    return readHeadingsOf(lines.slice(0, lineNumber - 1));
  }
}
