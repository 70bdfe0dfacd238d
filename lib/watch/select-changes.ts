// Decides what a running agent is told: every change that it has not made itself, to something that is watched.
//
// No task is ever marked as in progress. So a task is watched from when it is next, or the agent names it in a command,
// until the agent finishes it. Other open tasks are not, since the agent will see them when their turn comes.
// INTENT.md is watched too, and so is new text that is for no open task.
// flows/report-changes.ts has a map of this folder.

import { ACTIVE } from '../system/root';
import type { Queue } from '../tasks/queue';
import { isUnfinished } from '../tasks/read/model';
import { followAdded } from './added';
import { findOwnChanges } from './authorship';
import { type Change, compareSharedParts, compareTasks, endsTask, type Followed } from './changes';
import { findLosses, type Losses } from './git-losses';
import { chooseFormOfNext } from './next-task';
import { findNext, markWatched, type Snapshot, type TaskSnapshot } from './snapshot';
import { namedIds, subjectsOf, type ToolCall } from './tool-call';

export interface Selection {
  toReport: Change[];
  own: Change[];
  /** What a git command in the call may have taken away. */
  losses: Losses | undefined;
  /** If the notice ends with the next task, it gives only the title. */
  titleOnly: boolean;
  /** To be compared with the files at the next event. */
  snapshot: Snapshot;
}

interface Evidence {
  call: ToolCall;
  /** The files that replay.ts proves the call to have edited. */
  reproduced: string[];
  /** What the later snapshot was taken from. Undefined if active.md cannot be read. */
  queue: Queue | undefined;
}

export function selectChanges(before: Snapshot, after: Snapshot, { call, reproduced, queue }: Evidence): Selection {
  // What has changed, and what is watched?
  const earlier = compareTasks(before, after);
  const followed = [...earlier, ...followAdded(after, earlier, call)];
  const watched = findWatched(after, followed, call);
  const earlierWatched = earlier.filter(({ latest }) => watched.has(latest));
  const ofSharedParts = compareSharedParts(before, after, earlierWatched);

  // What has the agent done itself?
  const own = findOwnChanges([...followed.flatMap(({ changes }) => changes), ...ofSharedParts], call, reproduced);
  const comparison = { before, after, followed, call, own, isOwnEdit: reproduced.includes(ACTIVE) };

  // What is it told?
  const formOfNext = chooseFormOfNext(comparison, queue);
  const ofNext: Change[] = formOfNext === 'known' ? [] : [{ part: 'next', was: findNext(before)?.id }];
  const ofTasks = followed.flatMap((one) => (watched.has(one.latest) ? one.changes : findTextOfFinished(one)));
  const toReport = [...ofTasks, ...ofSharedParts, ...ofNext].filter((change) => !own.has(change));
  const losses = findLosses(comparison, toReport);

  // What is kept for the next event?
  const ended = new Set([...own].filter(endsTask).map(({ task }) => task));
  const gone = followed.filter((one) => !one.after).map((one) => one.before);
  const snapshot = markWatched(after, gone, (task) => watched.has(task) && !ended.has(task));
  return { toReport, own: [...own], losses, titleOnly: formOfNext !== 'all', snapshot };
}

/** The snapshot to keep where there is none to compare it with. */
export function markFirstSnapshot(snapshot: Snapshot, call: ToolCall): Snapshot {
  const watched = findWatched(snapshot, [], call);
  return markWatched(snapshot, [], (task) => watched.has(task));
}

/** Each is in its latest version. */
function findWatched(after: Snapshot, followed: Followed[], call: ToolCall): Set<TaskSnapshot> {
  const next = findNext(after);
  const named = new Set<string | undefined>(namedIds(call));
  const added = subjectsOf(call, ['ADDED', 'EXISTS']);
  const isStoppedAfterAdd = (task: TaskSnapshot) => added.has(task.id) && !task.isReady;
  const tasks = [...after.tasks, ...followed.map(({ latest }) => latest)];
  return new Set([
    ...tasks.filter((task) => task === next || named.has(task.id) || isStoppedAfterAdd(task)),
    ...followed.filter((one) => one.before.isWatched || isRejected(one)).map(({ latest }) => latest),
  ]);
}

/** A finished task has got a Status such as `rejected`. That holds it, so it will not come up as next. */
function isRejected({ before, latest }: Followed): boolean {
  return !isUnfinished(before) && latest.state === 'other';
}

/** Nothing else will show the agent what is typed in a finished task. How it was finished is not reported. */
function findTextOfFinished({ before, after, changes }: Followed): Change[] {
  if (!after || isUnfinished(after)) return [];
  const parts = isUnfinished(before) ? ['text'] : ['text', 'Note', 'Status', 'title'];
  return changes.filter(({ part, now }) => now && parts.includes(part));
}
