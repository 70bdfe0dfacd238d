// Finds strays: lines that were not read as tasks, although they may be meant as tasks.
// Guessing would start work that nobody asked for, and ignoring them could report a full queue as empty.
// So they get a warning.

import { ID } from '../ids';
import { swallowsTask } from '../read/hidden';
import { infoAt } from '../read/markdown';
import type { Heading, LineInfo, TaskFile } from '../read/model';
import { readProjectLabel, resemblance, statusState } from '../read/syntax';

export type StrayKind = 'notATask' | 'strayStatus' | 'swallowedTask';

export interface Stray {
  kind: StrayKind;
  at: number;
  /** It is a plain bullet, a table or an odd list. Indented, it would count as text. */
  isList?: boolean;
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
  const strays = lines.flatMap((at): Stray | [] => {
    const kind = resemblance(infoAt(infos, at));
    if (kind === 'status') return { kind: 'strayStatus', at };
    if (kind === 'task') return { kind: 'notATask', at };
    // Indenting is how a person says that a list is text.
    if (infoAt(infos, at).indent >= 2) return [];
    const isSuspect =
      kind === 'bullet' ? hasTask || suspectAll : kind === 'list' && suspectAll && startsList(infos, at);
    return isSuspect ? { kind: 'notATask', at, isList: true } : [];
  });
  const isEmptyLeaf = isLeaf && !hasTask && !lines.some((at) => resemblance(infoAt(infos, at)) === 'bullet');
  const startsWithId = ID.exec(heading.name)?.index === 0;
  const isSuspect = startsWithId || (suspectHeadings && isEmptyLeaf && couldBeTitle(heading));
  return isSuspect ? [...strays, { kind: 'notATask', at: heading.at }] : strays;
}

/** A table or an odd list is named once, at its first line. */
function startsList(infos: LineInfo[], at: number): boolean {
  const above = infoAt(infos, at - 1);
  return above.kind !== 'text' || resemblance(above) !== 'list';
}

/** The file's title, a project's heading and labels such as "Notes" or "In progress" are not tasks. */
function couldBeTitle({ level, name }: Heading): boolean {
  return level > 1 && /\s/.test(name) && !readProjectLabel(name) && statusState(name) === 'other';
}
