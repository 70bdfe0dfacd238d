// Reads the lines of active.md into tasks and projects.
// People edit the file, so nothing is rejected for its style: a line is part of a task, or it is left alone. Only a
// file in which tasks could be missed or confused is refused.

import { Failure } from '../../signal';
import { findCollisions } from '../identity';
import { IdAllocator, readCounter } from '../ids';
import { type Line, positionsBetween, textAt } from '../lines';
import { readBlock } from './block';
import { readCanonicalBlock } from './fast-path';
import { describeLines } from './hidden';
import { fileError, infoAt } from './markdown';
import {
  type Archive,
  type Block,
  type LineInfo,
  type NestedHeading,
  NO_ARCHIVE,
  type Project,
  type Section,
  type Task,
  type TaskFile,
} from './model';
import { type BlockGap, readOutline } from './outline';
import { isWithin } from './paragraph';
import {
  findProjects,
  numberTopSection,
  readCurrentProject,
  readSections,
  sectionsByLine,
  startsCurrentProject,
} from './projects';

/** `archiveFor` gives the archived tasks with which these are to be compared, to find duplicates. */
export function parseTaskFile(lines: Line[], name = 'active.md', archiveFor?: (tasks: Task[]) => Archive): TaskFile {
  const { infos, canonicalBlocks } = describeWithFastPath(lines, name);
  const { sections: unnumbered, counters } = readSections(infos);
  const { blocks, gaps } = findBlocks(infos, unnumbered, canonicalBlocks, name);
  const linesInGaps = gaps.flatMap(({ start, end }) => positionsBetween(start, end));

  const sections = numberTopSection(unnumbered, counters, blocks);
  const sectionAt = sectionsByLine(sections, lines.length);
  const { projects, projectOfBlock } = findProjects(sections, blocks, sectionAt);
  const current = readCurrentProject(infos, linesInGaps, projects);
  const { headings, texts } = readOutline({ lines, infos, current }, gaps);

  let nearest = 0;
  const tasks = blocks.map((block, i): Task => {
    while ((headings[nearest + 1]?.at ?? Infinity) < block.start) nearest++;
    const text = texts.get(block);
    const task = toTask(block, {
      end: text?.end ?? block.blockEnd,
      fileLines: text?.fileLines ?? [],
      heading: headings[nearest] as NestedHeading,
      section: sectionAt[block.start],
      project: projectOfBlock[i] as Project,
    });
    task.project.tasks.push(task);
    return task;
  });

  const archive = archiveFor?.(tasks) ?? NO_ARCHIVE;
  for (const [task, collision] of findCollisions(archive.tasks, tasks)) task.collision = collision;
  const file = { lines, infos, projects, sections, headings, tasks, current, counters, archive };
  return { ...file, ids: findTakenIds(file, linesInGaps) };
}

/** Undefined where the file cannot be read. */
export function tryParse(lines: Line[]): TaskFile | undefined {
  try {
    return parseTaskFile(lines);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** For an optional file, such as archive.md: if it cannot be read, it counts as empty. */
export function parseOrEmpty(lines: Line[]): TaskFile {
  return tryParse(lines) ?? parseTaskFile([]);
}

/** Every property is written out: with a spread, `add` at 1,000 tasks takes a third longer. */
function toTask(block: Block, place: Omit<Task, keyof Block>): Task {
  return {
    id: block.id,
    formerIds: block.formerIds,
    title: block.title,
    state: block.state,
    status: block.status,
    typedStatus: block.typedStatus,
    remark: block.remark,
    note: block.note,
    waiting: block.waiting,
    added: block.added,
    completed: block.completed,
    box: block.box,
    start: block.start,
    blockEnd: block.blockEnd,
    titleEnd: block.titleEnd,
    fields: block.fields,
    secondStatus: block.secondStatus,
    end: place.end,
    fileLines: place.fileLines,
    heading: place.heading,
    section: place.section,
    project: place.project,
  };
}

/** Describes the lines. The fast path reads the blocks that are just as the program wrote them, by their first line. */
function describeWithFastPath(lines: Line[], name: string) {
  const canonicalBlocks = new Map<number, Block>();
  const infos = describeLines(lines, name, (at) => {
    const block = readCanonicalBlock(lines, at);
    if (block) canonicalBlocks.set(at, block);
    return block ? block.blockEnd - at : 0;
  });
  return { infos, canonicalBlocks };
}

/** The blocks, and the gaps between them. There is always a gap at the top of the file, though it may be empty. */
function findBlocks(infos: LineInfo[], sections: Section[], canonicalBlocks: Map<number, Block>, name: string) {
  const isInSection = (at: number) => sections.some(({ start, end }) => start <= at && at < end);
  const readBlockAt = (at: number) => {
    const block = readBlock(infos, at);
    // Outside every section, a task needs both an id and a Status line.
    if (!block || !(isInSection(at) || (block.id && block.fields.status))) return undefined;
    rejectSecondStatus(block, name);
    return cutAtNextSection(block, sections);
  };

  const blocks: Block[] = [];
  let openGap: BlockGap | undefined = { above: undefined, start: 0, end: infos.length };
  const gaps = [openGap];
  for (let at = 0; at < infos.length; at++) {
    if (infoAt(infos, at).kind === 'blank') continue;
    const block = canonicalBlocks.get(at) ?? readBlockAt(at);
    if (block) {
      if (openGap) openGap.end = at;
      openGap = undefined;
      blocks.push(block);
      at = block.blockEnd - 1;
    } else if (!openGap) {
      const above = blocks.at(-1) as Block;
      openGap = { above, start: above.blockEnd, end: infos.length };
      gaps.push(openGap);
    }
  }
  return { blocks, gaps };
}

function rejectSecondStatus({ start, secondStatus }: Block, name: string): void {
  if (secondStatus === undefined) return;
  const cause = `a second Status line in the task at line ${start + 1}`;
  const cure =
    "If its title is missing, put that back above it. If both are this task's, keep the one that is meant. If it is text, put its label in backticks";
  throw fileError(secondStatus, name, cause, cure);
}

/** No block runs on into the next project, however that heading is indented. */
function cutAtNextSection(block: Block, sections: Section[]): Block {
  const next = sections.find(({ start }) => start > block.start);
  return next && next.start < block.blockEnd ? { ...block, blockEnd: next.start } : block;
}

/** An id counts as taken if a counter is above it, or if the file mentions it, even in a fence. */
function findTakenIds(file: Omit<TaskFile, 'ids'>, linesInGaps: number[]): IdAllocator {
  const { lines, infos, sections, counters, tasks } = file;
  const ids = new IdAllocator();
  for (const counter of counters) ids.reserveBelow(counter);
  for (const section of sections) ids.reserve(section.number);

  // Titles, notes and project names are users' text: `add 'see P1-A90'` must not move the counter.
  tasks.forEach(({ id, start, titleEnd, blockEnd, fields }) => {
    if (id) ids.reserveId(id);
    if (infoAt(infos, start).kind === 'canonicalTask') return;
    for (let at = titleEnd; at < blockEnd; at++) if (!isWithin(fields.note, at)) ids.reserveIdsIn(textAt(lines, at));
  });
  const projectHeadings = new Set(sections.flatMap(({ start, body }) => (body > 0 ? start : [])));
  for (const at of linesInGaps) {
    const { kind, content } = infoAt(infos, at);
    if (kind === 'blank') continue;
    const isCounter = kind === 'hiddenStart' && readCounter(content);
    if (!isCounter && !projectHeadings.has(at) && !startsCurrentProject(infos, at)) ids.reserveIdsIn(textAt(lines, at));
  }
  return ids;
}
