// Keeps the `<!-- next: P1-A3 -->` comments present and up to date.
// They outlive deleted blocks, which is what keeps a deleted task's id from being given out again.

import { formatCounter, type IdAllocator } from '../ids';
import { type Line, newLines, textAt, trimmedEnd, withText } from '../lines';
import { frontMatterLength } from '../read/hidden';
import { infoAt } from '../read/markdown';
import type { TaskFile } from '../read/model';
import type { Splice } from './splice';

/** Where the lines about the whole file go: above the first heading of a project, or else under the title. */
export function headerPosition({ lines, infos, sections }: TaskFile): number {
  const [first] = sections;
  if (!first) return trimmedEnd(lines);
  if (first.body > 0) return first.start;
  const front = frontMatterLength(lines);
  const top = infos.findIndex(({ kind }, at) => at >= front && kind !== 'blank');
  const title = infoAt(infos, top);
  return title.kind === 'heading' && title.level === 1 && !/P\d+-A\d/i.test(title.content) ? top + 1 : front;
}

/** The file needs one counter for projects, and each section one for its tasks. */
export function missingCounters(file: TaskFile): Splice[] {
  const { counters, sections, ids } = file;
  const splices: Splice[] = [];
  const add = (at: number, project: number, task?: number) =>
    splices.push({ at, remove: 0, insert: newLines(formatCounter({ project, task })), apart: true });
  if (!counters.some(({ task }) => task === undefined)) {
    add(headerPosition(file), sections.length > 0 ? ids.nextProject : 1);
  }
  const counted = new Set(counters.flatMap(({ project, task }) => (task === undefined ? [] : project)));
  for (const { number, body } of sections) {
    if (!counted.has(number)) add(body || headerPosition(file), number, ids.nextTask(number));
    counted.add(number);
  }
  return splices;
}

/** The file's lines, with each `next` comment raised to the allocator's number. */
export function withCounters({ lines, counters }: TaskFile, ids: IdAllocator): Line[] {
  const result = [...lines];
  for (const { at, project, task } of counters) {
    const stored = task ?? project;
    const next = task === undefined ? ids.nextProject : ids.nextTask(project);
    if (next > stored) result[at] = withText(lines[at], textAt(lines, at).replace(/\d+(?=\s*-->)/, `${next}`));
  }
  return result;
}
