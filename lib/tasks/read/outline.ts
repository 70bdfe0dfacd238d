// Gives every line between the blocks one owner: the task above it, the heading above it, or the file.
//
//   ## Billing                   a heading
//   <!-- next: P1-A3 -->         the file's
//   Never touch production.      the heading's text, for both tasks
//   - [ ] P1-A1: Deploy
//   Do not delete CNAME.         the text of P1-A1, up to the next task or heading
//   **Later:**                   a label, which is a heading too
//   - [ ] P1-A2: Export

import { positionsBetween } from '../lines';
import { readBlock } from './block';
import { hasLabelComment, isLabel, readHeading, readLabel } from './headings';
import { frontMatterLength } from './hidden';
import { infoAt } from './markdown';
import type { Block, Heading, LineInfo, NestedHeading, Task, TaskFile } from './model';
import { isWithin } from './paragraph';
import { isFileLine, readProjectLabel } from './syntax';

type ParsedLines = Pick<TaskFile, 'lines' | 'infos' | 'current'>;

/** The lines between two blocks, or between a block and an end of the file. Only gaps that are not all blank count. */
export interface BlockGap {
  above: Block | undefined;
  start: number;
  end: number;
}

export interface Outline {
  headings: NestedHeading[];
  /** For each block that has a gap below it. */
  texts: Map<Block, Pick<Task, 'end' | 'fileLines'>>;
}

export function readOutline(file: ParsedLines, gaps: BlockGap[]): Outline {
  const found = findHeadings(file, gaps);
  const texts: Outline['texts'] = new Map();
  for (const { gap, headings } of found) {
    if (!gap.above) continue;
    const limit = headings[0]?.at ?? gap.end;
    const end = endOfText(file, gap.start, findMisplacedTask(file, gap.start, limit) ?? limit);
    texts.set(gap.above, { end, fileLines: findFileLines(file, gap.start, end) });
  }
  return { headings: nestHeadings(file, found), texts };
}

interface HeadingsInGap {
  gap: BlockGap;
  headings: Heading[];
}

/**
 * `**Ask first**` below a task is an instruction. So a bold line is a label only if the first task under the same
 * heading has one too.
 */
function findHeadings(file: ParsedLines, gaps: BlockGap[]): HeadingsInGap[] {
  /** What has come since the latest heading that is not a label. */
  let group = { hasTask: false, startsWithBoldLabel: false };
  return gaps.map((gap) => {
    if (gap.above) group.hasTask = true;
    const headings: Heading[] = [];
    for (const heading of findCandidates(file, gap)) {
      const isBold = heading.kind === 'boldLabel';
      if (!isLabel(heading)) group = { hasTask: false, startsWithBoldLabel: false };
      if (isBold && !group.hasTask) group.startsWithBoldLabel = true;
      if (!isBold || group.startsWithBoldLabel || hasLabelComment(file.infos, heading.at)) headings.push(heading);
    }
    return { gap, headings };
  });
}

/** The headings in a gap, with any bold line that is right above a task. */
function findCandidates(file: ParsedLines, gap: BlockGap): Heading[] {
  const { lines, infos } = file;
  const headings: Heading[] = gap.above
    ? []
    : [{ kind: 'top', level: 0, name: '', at: -1, body: frontMatterLength(lines) }];
  const end = endOfText(file, gap.start, gap.end);
  for (let at = gap.start; at < end; at++) {
    const isRightAboveTask = at === end - 1 && gap.end < lines.length;
    const heading = readHeading(infos, at) ?? (isRightAboveTask ? readLabel(infos, at) : undefined);
    if (!heading) continue;
    headings.push(heading);
    at = heading.body - 1;
  }
  return headings;
}

function nestHeadings(file: ParsedLines, found: HeadingsInGap[]): NestedHeading[] {
  const nested: NestedHeading[] = [];
  for (const { gap, headings } of found) {
    for (const [i, heading] of headings.entries()) {
      const previous = nested.at(-1);
      const parents = previous ? [...previous.parents, previous].filter(({ level }) => level < heading.level) : [];
      const isTitle = !gap.above && previous?.kind === 'top' && heading.level === 1;
      const isProject = heading.kind === 'markdown' && readProjectLabel(heading.name);
      const path = isTitle || isProject ? [] : [...(parents.at(-1)?.path ?? []), heading.name].filter(Boolean);
      nested.push({ ...heading, end: endOfText(file, heading.body, headings[i + 1]?.at ?? gap.end), parents, path });
    }
  }
  return nested;
}

/** The position after the last line from `start` up to `limit` that is neither blank nor the file's. */
function endOfText(file: ParsedLines, start: number, limit: number): number {
  let end = limit;
  while (end > start && (isBlankAt(file.infos, end - 1) || belongsToFile(file, end - 1))) end--;
  return end;
}

/** A checkbox outside every section is not a task, but is meant as one. So it must not go along with the task above. */
function findMisplacedTask({ infos }: ParsedLines, start: number, end: number): number | undefined {
  for (let at = start; at < end; at++) if (readBlock(infos, at)) return at;
  return undefined;
}

/** The lines of the file in a range, each with the blank line above it. */
function findFileLines(file: ParsedLines, start: number, end: number): number[] {
  const isAboveOne = (at: number) => isBlankAt(file.infos, at) && belongsToFile(file, at + 1);
  return positionsBetween(start, end).filter((at) => belongsToFile(file, at) || isAboveOne(at));
}

/** The positions of a heading's text. */
export function linesUnder(file: ParsedLines, { body, end }: NestedHeading): number[] {
  return positionsBetween(body, end).filter((at) => !belongsToFile(file, at));
}

/** The positions of the lines that are meant as tasks but are not read as any, and so are shown with no task. */
export function linesOfNoOwner(file: TaskFile): number[] {
  const { tasks, headings, infos } = file;
  const headingStarts = new Set(headings.map(({ at }) => at));
  const positions: number[] = [];
  for (let i = -1; i < tasks.length; i++) {
    const above = tasks[i];
    /** Only a misplaced task ends a task's text before the next heading. */
    let misplacedFrom = above?.end ?? Infinity;
    for (let at = above?.blockEnd ?? 0; at < (tasks[i + 1]?.start ?? infos.length); at++) {
      if (headingStarts.has(at)) misplacedFrom = Infinity;
      const isMisplaced = at >= misplacedFrom && !isBlankAt(infos, at) && !belongsToFile(file, at);
      if (isMisplaced || infoAt(infos, at).aside === 'mistyped') positions.push(at);
    }
  }
  return positions;
}

function belongsToFile({ infos, current }: ParsedLines, at: number): boolean {
  return isFileLine(infoAt(infos, at)) || isWithin(current, at);
}

function isBlankAt(infos: LineInfo[], at: number): boolean {
  return infoAt(infos, at).kind === 'blank';
}
