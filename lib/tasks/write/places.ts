// Where `add` puts a task: first or last in its project. The last task may be under a heading whose text is not meant
// for new work. A new heading then ends that one:
//
//   - P1-A1: Ship v2                 the next task
//   ## Someday
//   Do not start these.
//   - P1-A2: Rewrite it in Rust
//   ## Added                         written by `add`
//   - P1-A3: Fix the crash

import { textAt, trimmedEnd } from '../lines';
import { isUpcoming } from '../queue';
import type { NestedHeading, Project, Section, Task, TaskFile } from '../read/model';
import { headingsOver, textUnder } from '../show/written';
import { indentOf } from './block-lines';

export interface Place {
  at: number;
  indent: string;
  /** A heading's line, to be written above the first task that goes there. */
  heading?: string;
}

const ADDED = 'Added';
const DEEPEST_LEVEL = 6;

/** Above the project's first task. Undefined if it has none. */
export function findTopPlace(file: TaskFile, { tasks: [first] }: Project): Place | undefined {
  return first && beside(file, first, first.start);
}

/** Below the project's last task that has an id. Undefined if the project has no section. */
export function findLastPlace(file: TaskFile, { tasks, sections: [section] }: Project): Place | undefined {
  const inSection = tasks.filter((task) => task.section);
  const last = inSection.findLast((task) => task.id) ?? inSection.at(-1);
  if (!last?.section) return section && { at: trimmedEnd(file.lines, section.end), indent: '' };

  const shared = findHeadingsOfOrdinaryWork(tasks);
  const { body } = last.section;
  const unwanted = headingsOver(last).find(
    (heading) => heading.at >= body && !shared.includes(heading) && textUnder(file, heading).length > 0,
  );
  return unwanted ? afterHeading(file, unwanted, last.section) : beside(file, last, last.end);
}

/**
 * The headings whose text is for new work too: those of the next task, or else of the first one that is not parked.
 * If all are parked, only the file's title and the project's heading remain.
 */
function findHeadingsOfOrdinaryWork(tasks: Task[]): NestedHeading[] {
  const overHeldTasks = new Set(tasks.filter(({ state }) => state === 'other').map(({ heading }) => heading));
  const isParked = ({ state, heading }: Task) => state !== 'todo' && overHeldTasks.has(heading);
  const ordinary = tasks.find(isUpcoming) ?? tasks.find((task) => !isParked(task));
  if (ordinary) return headingsOver(ordinary);
  return headingsOver(tasks[0] as Task).filter(({ kind, path }) => kind === 'markdown' && path.length === 0);
}

function beside({ lines }: TaskFile, task: Task, at: number): Place {
  return { at, indent: indentOf(textAt(lines, task.start)) };
}

/** Below all that is under the heading, so that the new heading takes nothing from it. */
function afterHeading({ lines, headings }: TaskFile, heading: NestedHeading, section: Section): Place {
  const level = levelThatEnds(heading);
  const next = headings.find((other) => other.at > heading.at && other.level <= level);
  // The heading stays when its tasks are archived, and is used again.
  const isWritten = next?.name === ADDED && next.at < section.end && next.end === next.body;
  if (isWritten) return { at: next.body, indent: '' };
  const at = trimmedEnd(lines, Math.min(next?.at ?? Infinity, section.end));
  return { at, indent: '', heading: `${'#'.repeat(level)} ${ADDED}` };
}

/**
 * Any Markdown heading ends a `---` or a label. For those, the level is one deeper than that of the enclosing heading.
 */
function levelThatEnds({ kind, level, parents }: NestedHeading): number {
  if (kind === 'markdown') return level;
  const outer = parents.findLast((parent) => parent.kind === 'markdown');
  return Math.min((outer?.level ?? 1) + 1, DEEPEST_LEVEL);
}
