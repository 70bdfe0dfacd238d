// Reads the lines of active.md into tasks and projects.
// People edit the file, so nothing is rejected for its style: a line is part of a task, or it is left alone. Only a
// file in which tasks could be missed or confused is refused.

import { Failure } from '../../signal';
import { findCollisions } from '../identity';
import { IdAllocator, readCounter } from '../ids';
import { type Line, textAt } from '../lines';
import { readBlock } from './block';
import { readCanonicalBlock } from './fast-path';
import { describeLines } from './hidden';
import { fileError, infoAt } from './markdown';
import {
  type Archive,
  type Block,
  type LineInfo,
  NO_ARCHIVE,
  type Project,
  type Section,
  type Task,
  type TaskFile,
} from './model';
import { type Placement, readOutline } from './outline';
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
  const { blocks, otherLines } = findBlocks(infos, unnumbered, canonicalBlocks, name);

  const sections = numberTopSection(unnumbered, counters, blocks);
  const sectionAt = sectionsByLine(sections, lines.length);
  const { projects, projectOfBlock } = findProjects(sections, blocks, sectionAt);
  const current = readCurrentProject(infos, otherLines, projects);
  const { headings, placements } = readOutline({ lines, infos, current }, blocks);

  const tasks = blocks.map((block, i): Task => {
    const { end, fileLines, heading } = placements[i] as Placement;
    return {
      ...block,
      end,
      fileLines,
      heading,
      section: sectionAt[block.start],
      project: projectOfBlock[i] as Project,
    };
  });
  for (const task of tasks) task.project.tasks.push(task);

  const archive = archiveFor?.(tasks) ?? NO_ARCHIVE;
  for (const [task, collision] of findCollisions(archive.tasks, tasks)) task.collision = collision;
  const file = { lines, infos, projects, sections, headings, tasks, current, counters, archive };
  return { ...file, ids: findTakenIds(file, otherLines) };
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

/** The blocks, and the positions of all other lines that are not blank. */
function findBlocks(infos: LineInfo[], sections: Section[], canonicalBlocks: Map<number, Block>, name: string) {
  const sectionAt = sectionsByLine(sections, infos.length);
  const blocks: Block[] = [];
  const otherLines: number[] = [];
  for (let at = 0; at < infos.length; at++) {
    if (infoAt(infos, at).kind === 'blank') continue;
    const block = canonicalBlocks.get(at) ?? readBlock(infos, at);
    // Outside every section, a task needs both an id and a Status line.
    if (!block || !(sectionAt[at] || (block.id && block.fields.status))) {
      otherLines.push(at);
      continue;
    }
    rejectSecondStatus(block, name);
    const cut = canonicalBlocks.has(at) ? block : cutAtNextSection(block, sections);
    blocks.push(cut);
    at = cut.blockEnd - 1;
  }
  return { blocks, otherLines };
}

function rejectSecondStatus({ start, secondStatus }: Block, name: string): void {
  if (secondStatus === undefined) return;
  const cause = `a second Status line in the task at line ${start + 1}`;
  throw fileError(secondStatus, name, cause, 'Put its title back above it, or delete it');
}

/** No block runs on into the next project, however that heading is indented. */
function cutAtNextSection(block: Block, sections: Section[]): Block {
  const next = sections.find(({ start }) => start > block.start);
  return next && next.start < block.blockEnd ? { ...block, blockEnd: next.start } : block;
}

/** An id counts as taken if a counter is above it, or if the file mentions it, even in a fence. */
function findTakenIds(file: Omit<TaskFile, 'ids'>, otherLines: number[]): IdAllocator {
  const { lines, infos, sections, counters, tasks } = file;
  const ids = new IdAllocator();
  for (const counter of counters) ids.reserveBelow(counter);
  for (const section of sections) ids.reserve(section.number);

  // Titles, notes and project names are users' text: `add 'see P1-A90'` must not move the counter.
  for (const { id, start, titleEnd, blockEnd, fields } of tasks) {
    if (id) ids.reserveId(id);
    if (infoAt(infos, start).kind === 'canonicalTask') continue;
    for (let at = titleEnd; at < blockEnd; at++) if (!isWithin(fields.note, at)) ids.reserveIdsIn(textAt(lines, at));
  }
  const projectHeadings = new Set(sections.flatMap(({ start, body }) => (body > 0 ? start : [])));
  for (const at of otherLines) {
    const { kind, content } = infoAt(infos, at);
    const isCounter = kind === 'hiddenStart' && readCounter(content);
    if (!isCounter && !projectHeadings.has(at) && !startsCurrentProject(infos, at)) ids.reserveIdsIn(textAt(lines, at));
  }
  return ids;
}
