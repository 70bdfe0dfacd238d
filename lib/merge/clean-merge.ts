// Git merges lines, and knows nothing of who owns them. With no conflict, it can give text to the wrong task:
//
//   ours              theirs            git's result       merged task by task
//   ## P1: app        ## P1: app        ## P1: app         ## P1: app
//   - P1-A2: New      Never push.       - P1-A2: New       Never push.
//   - P1-A1: Old      - P1-A1: Old      Never push.        - P1-A2: New
//                                       - P1-A1: Old       - P1-A1: Old

import { Failure } from '../signal';
import { contentOf, findEdits } from '../tasks/edits';
import { pairAcrossBranches } from '../tasks/identity';
import type { Line } from '../tasks/lines';
import type { Task, TaskFile } from '../tasks/read/model';
import type { MergedFile, MergeOptions } from './merge-file';
import { mergeConflict } from './stages';
import { Clash, type Three } from './versions';

/** The versions merged task by task, if some task then has other text than it has in git's result. */
export function remergeIfTextMoved(
  byGit: TaskFile,
  versions: Three<Line[]>,
  options: MergeOptions,
): MergedFile | undefined {
  try {
    const merged = mergeConflict(versions, 'active.md', options);
    const hasOtherText = ([before, after]: [Task, Task]) =>
      findEdits(contentOf(byGit, before), contentOf(merged.file, after)).some(
        ({ part, was, now }) => part === 'text' && was !== now,
      );
    const pairs = [...pairAcrossBranches(byGit.tasks, merged.file.tasks)];
    if (!pairs.some(hasOtherText)) return undefined;
    return {
      ...merged,
      report: ['Git gave some typed text to the wrong task. It is back in its place.', ...merged.report],
    };
  } catch (error) {
    if (error instanceof Clash || error instanceof Failure) return undefined;
    throw error;
  }
}
