// Lines that were left alone, although they may be meant as tasks.
// Guessing would start work that nobody asked for, and silence would call a full queue empty, so they get a warning.

import { ID } from '../ids';
import { textAt } from '../lines';
import { swallowsTask } from '../read/hidden';
import { infoAt, isThematicBreak } from '../read/markdown';
import type { LineInfo, TaskFile } from '../read/model';
import { boxState, fieldOf, readBox, readFieldLabel, readProjectLabel, statusState } from '../read/syntax';

export type StrayKind = 'notATask' | 'strayStatus' | 'swallowedTask';

interface Stray {
  kind: StrayKind;
  at: number;
}

/** With `nothingOpen`, any list, table or heading is suspect, not only one that is among tasks. */
export function findStrays(file: TaskFile, nothingOpen: boolean): Stray[] {
  const { lines, infos, tasks } = file;
  const found: Stray[] = [];
  // What is under the latest heading. Its bullets are among tasks if a task is there too.
  let heading: number | undefined;
  let bullets: number[] = [];
  let hasTask = false;
  const report = (at: number) => found.push({ kind: 'notATask', at });
  const closeHeading = (next: LineInfo) => {
    if (hasTask || nothingOpen) bullets.forEach(report);
    const isLeaf = heading !== undefined && next.level <= infoAt(infos, heading).level;
    if (heading !== undefined && isLeaf && nothingOpen && !hasTask && bullets.length === 0) report(heading);
    [heading, bullets, hasTask] = [undefined, [], false];
  };

  for (let at = 0, nextTask = 0; at < lines.length; at++) {
    const info = infoAt(infos, at);
    const task = tasks[nextTask];
    if (task?.start === at) {
      hasTask ||= task.section !== undefined;
      nextTask++;
      at = task.end - 1;
    } else if (info.kind === 'heading') {
      closeHeading(info);
      if (ID.exec(info.content)?.index === 0) report(at);
      else if (couldBeTitle(info)) heading = at;
    } else if ((info.kind === 'bullet' || info.kind === 'text') && !isThematicBreak(textAt(lines, at))) {
      const kind = resemblance(info);
      if (kind === 'status') found.push({ kind: 'strayStatus', at });
      else if (kind === 'task' || (kind === 'list' && nothingOpen && startsList(infos, at))) report(at);
      else if (kind === 'bullet' && !isNested(infos, at, bullets.at(-1))) bullets.push(at);
    }
  }
  closeHeading(infoAt(infos, lines.length));
  infos.forEach(({ kind }, at) => {
    if (kind === 'hiddenStart' && swallowsTask(file, at)) found.push({ kind: 'swallowedTask', at });
  });
  return found;
}

/** What a line looks like: a Status, a task in a wrong form or place, a plain bullet, or a table or odd list. */
function resemblance({ kind, content }: LineInfo): 'status' | 'task' | 'bullet' | 'list' | undefined {
  const label = readFieldLabel(content);
  if (label && fieldOf(label) === 'status') return 'status';
  // Also a box or an id behind a quote mark, a word processor's bullet, or a dash that lacks its space.
  const bare = kind === 'text' ? content.replace(/^[\s>*+•◦▪·–—-]{0,12}/, '') : content;
  const box = readBox(bare);
  if (box && (kind === 'bullet' || /^\[[ xX]?\]/.test(bare))) {
    return boxState(box.mark) === 'completed' || box.length === bare.length ? undefined : 'task';
  }
  if (/^[*_`]{0,3}P\d+[-‐–]A\d+[*_`]{0,3}\s?[:：–—]|^☐/i.test(bare)) return 'task';
  if (kind === 'bullet') return content ? 'bullet' : undefined;
  return /^(?:[|•◦▪·–]|-[^\s\d-]|>\s?[-*+]\s|TODO\b|[-:]{2,}\s?\|)/.test(content) ? 'list' : undefined;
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
function couldBeTitle({ level, content }: LineInfo): boolean {
  return level > 1 && /\s/.test(content.trim()) && !readProjectLabel(content) && statusState(content) === 'other';
}
