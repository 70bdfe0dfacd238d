// Finds strays: lines that were not read as tasks, although they may be meant as tasks.
// Guessing would start work that nobody asked for, and ignoring them could report a full queue as empty.
// So they get a warning.

import { ID } from '../ids';
import { swallowsTask } from '../read/hidden';
import { infoAt } from '../read/markdown';
import type { Heading, LineInfo, TaskFile } from '../read/model';
import { readProjectLabel, resemblance, statusState } from '../read/syntax';

export type StrayKind = 'notATask' | 'strayStatus' | 'swallowedTask';

interface Stray {
  kind: StrayKind;
  at: number;
}

/** What lies between two Markdown headings. A break or a label does not separate a bullet from the tasks around it. */
interface Group {
  heading: Heading;
  /** No heading is nested under it. */
  isLeaf: boolean;
  hasTask: boolean;
  /** The positions of its lines that are in no block and no heading. */
  lines: number[];
}

interface StrayOptions {
  /** Any list or table is suspect, not only a list that is among tasks. */
  suspectAll: boolean;
  /** A heading with nothing under it is suspect too, since a plan may be written as headings alone. */
  suspectHeadings: boolean;
}

export function findStrays(file: TaskFile, options: StrayOptions): Stray[] {
  const strays = splitIntoGroups(file).flatMap((group) => findStraysIn(file.infos, group, options));
  file.infos.forEach(({ kind }, at) => {
    if (kind === 'hiddenStart' && swallowsTask(file, at)) strays.push({ kind: 'swallowedTask', at });
  });
  return strays;
}

function splitIntoGroups({ infos, headings, tasks }: TaskFile): Group[] {
  let group: Group = { heading: headings[0] as Heading, isLeaf: true, hasTask: false, lines: [] };
  const groups = [group];
  const headingAt = new Map(headings.map((heading) => [heading.at, heading]));
  for (let at = 0, nextTask = 0; at < infos.length; at++) {
    const task = tasks[nextTask];
    const heading = headingAt.get(at);
    if (task?.start === at) {
      group.hasTask ||= task.section !== undefined;
      nextTask++;
      at = task.blockEnd - 1;
    } else if (heading?.kind === 'markdown') {
      group.isLeaf = heading.level <= group.heading.level;
      group = { heading, isLeaf: true, hasTask: false, lines: [] };
      groups.push(group);
      at = heading.body - 1;
    } else if (!heading && infoAt(infos, at).kind !== 'blank') {
      group.lines.push(at);
    }
  }
  return groups;
}

function findStraysIn(
  infos: LineInfo[],
  { heading, isLeaf, hasTask, lines }: Group,
  { suspectAll, suspectHeadings }: StrayOptions,
): Stray[] {
  const statuses: number[] = [];
  const bullets: number[] = [];
  const others: number[] = [];
  for (const at of lines) {
    const kind = resemblance(infoAt(infos, at));
    // Among tasks, an indented bullet is clearly text.
    if (kind === 'bullet' && hasTask && infoAt(infos, at).indent >= 2) continue;
    if (kind === 'status') statuses.push(at);
    else if (kind === 'task' || (kind === 'list' && suspectAll && startsList(infos, at))) others.push(at);
    else if (kind === 'bullet' && !isNested(infos, at, bullets.at(-1))) bullets.push(at);
  }
  const isEmptyLeaf = isLeaf && !hasTask && bullets.length === 0;
  const startsWithId = ID.exec(heading.name)?.index === 0;
  if (startsWithId || (suspectHeadings && isEmptyLeaf && couldBeTitle(heading))) others.push(heading.at);
  const notTasks = hasTask || suspectAll ? [...others, ...bullets] : others;
  return [
    ...statuses.map((at): Stray => ({ kind: 'strayStatus', at })),
    ...notTasks.map((at): Stray => ({ kind: 'notATask', at })),
  ];
}

/** A table or an odd list is named once, at its first line. */
function startsList(infos: LineInfo[], at: number): boolean {
  const above = infoAt(infos, at - 1);
  return above.kind !== 'text' || resemblance(above) !== 'list';
}

function isNested(infos: LineInfo[], at: number, parent: number | undefined): boolean {
  return parent !== undefined && infoAt(infos, at).indent > infoAt(infos, parent).indent;
}

/** The file's title, a project's heading and labels such as "Notes" or "In progress" are not tasks. */
function couldBeTitle({ level, name }: Heading): boolean {
  return level > 1 && /\s/.test(name) && !readProjectLabel(name) && statusState(name) === 'other';
}
