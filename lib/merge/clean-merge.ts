// Git merges lines, and knows nothing of who owns them. With no conflict, it can give text to the wrong task:
//
//   ours              theirs            git's result       merged task by task
//   ## P1: app        ## P1: app        ## P1: app         ## P1: app
//   - P1-A2: New      Never push.       - P1-A2: New       Never push.
//   - P1-A1: Old      - P1-A1: Old      Never push.        - P1-A2: New
//                                       - P1-A1: Old       - P1-A1: Old

import { Failure } from '../signal';
import { compareLines, contentOf, findEdits } from '../tasks/edits';
import { pairAcrossBranches } from '../tasks/identity';
import type { Line } from '../tasks/lines';
import type { TaskFile } from '../tasks/read/model';
import { textUnder } from '../tasks/show/written';
import type { MergedFile, MergeOptions } from './merge-file';
import { mergeConflict } from './stages';
import { Clash, type Three } from './versions';

/** Merges again, task by task. Gives the result only if git has given some text to another task or heading. */
export function remergeIfTextMoved(
  byGit: TaskFile,
  versions: Three<Line[]>,
  options: MergeOptions,
): MergedFile | undefined {
  try {
    const merged = mergeConflict(versions, 'active.md', options);
    if (!hasOtherOwners(byGit, merged.file)) return undefined;
    return {
      ...merged,
      report: ['Git gave some typed text to the wrong task. It is back in its place.', ...merged.report],
    };
  } catch (error) {
    if (error instanceof Clash || error instanceof Failure) return undefined;
    throw error;
  }
}

/** The order of an owner's lines does not count. */
function hasOtherOwners(one: TaskFile, other: TaskFile): boolean {
  const ofTasks = [...pairAcrossBranches(one.tasks, other.tasks)]
    .flatMap(([task, twin]) => findEdits(contentOf(one, task), contentOf(other, twin)))
    .filter(({ part }) => part === 'text');
  const ofHeadings = compareLines(headingLinesOf(one), headingLinesOf(other));
  return [...ofTasks, ...ofHeadings].some(({ was, now }) => was !== now);
}

/** Each line is led by its heading's name, so that it differs from the same line under another heading. */
function headingLinesOf(file: TaskFile): string[] {
  return file.headings.flatMap((heading) => textUnder(file, heading).map((line) => `${heading.path.join()} ${line}`));
}
