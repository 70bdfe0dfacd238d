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

/** What the outline adds to a block: its text and its heading. */
export type Placement = Pick<Task, 'end' | 'fileLines' | 'heading'>;

/** The file's headings, and one placement for each block. */
export function readOutline(
  file: ParsedLines,
  blocks: Block[],
): { headings: NestedHeading[]; placements: Placement[] } {
  const headings = nestHeadings(file, findHeadings(file, blocks), blocks);
  let nearest = 0;
  const placements = blocks.map((block, i): Placement => {
    while ((headings[nearest + 1]?.at ?? Infinity) < block.start) nearest++;
    const limit = Math.min(blocks[i + 1]?.start ?? Infinity, headings[nearest + 1]?.at ?? file.infos.length);
    const end = endOfText(file, block.blockEnd, findMisplacedTask(file, block.blockEnd, limit) ?? limit);
    const fileLines = end > block.blockEnd ? findFileLines(file, block.blockEnd, end) : [];
    return { end, fileLines, heading: headings[nearest] as NestedHeading };
  });
  return { headings, placements };
}

/**
 * `**Ask first**` below a task is an instruction. So a bold line is a label only if the first task under the same
 * heading has one too.
 */
function findHeadings(file: ParsedLines, blocks: Block[]): Heading[] {
  const headings: Heading[] = [{ kind: 'top', level: 0, name: '', at: -1, body: frontMatterLength(file.lines) }];
  /** What has come since the latest heading that is not a label. */
  let group = { hasTask: false, startsWithBoldLabel: false };
  for (let i = 0; i <= blocks.length; i++) {
    for (const heading of findHeadingsBetween(file, blocks[i - 1], blocks[i])) {
      const isBold = heading.kind === 'boldLabel';
      if (!isLabel(heading)) group = { hasTask: false, startsWithBoldLabel: false };
      if (isBold && !group.hasTask) group.startsWithBoldLabel = true;
      if (!isBold || group.startsWithBoldLabel || hasLabelComment(file.infos, heading.at)) headings.push(heading);
    }
    group.hasTask = true;
  }
  return headings;
}

function findHeadingsBetween(file: ParsedLines, above: Block | undefined, below: Block | undefined): Heading[] {
  const start = above?.blockEnd ?? 0;
  const end = endOfText(file, start, below?.start ?? file.infos.length);
  const headings: Heading[] = [];
  for (let at = start; at < end; at++) {
    const isRightAboveTask = below && at === end - 1;
    const heading = readHeading(file.infos, at) ?? (isRightAboveTask ? readLabel(file.infos, at) : undefined);
    if (!heading) continue;
    headings.push(heading);
    at = heading.body - 1;
  }
  return headings;
}

function nestHeadings(file: ParsedLines, headings: Heading[], blocks: Block[]): NestedHeading[] {
  let open: NestedHeading[] = [];
  let nextBlock = 0;
  return headings.map((heading, i) => {
    while ((blocks[nextBlock]?.start ?? Infinity) < heading.at) nextBlock++;
    const limit = Math.min(blocks[nextBlock]?.start ?? Infinity, headings[i + 1]?.at ?? file.infos.length);
    const parents = open.filter(({ level }) => level < heading.level);
    const isTitle = i === 1 && heading.level === 1 && nextBlock === 0;
    const isProject = heading.kind === 'markdown' && readProjectLabel(heading.name);
    const path = isTitle || isProject ? [] : [...(parents.at(-1)?.path ?? []), heading.name].filter(Boolean);
    const nested = { ...heading, end: endOfText(file, heading.body, limit), parents, path };
    open = [...parents, nested];
    return nested;
  });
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

function belongsToFile({ infos, current }: ParsedLines, at: number): boolean {
  return isFileLine(infoAt(infos, at)) || isWithin(current, at);
}

function isBlankAt(infos: LineInfo[], at: number): boolean {
  return infoAt(infos, at).kind === 'blank';
}
