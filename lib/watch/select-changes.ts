// Decides what a running agent is told: every change that it has not made itself, to something that is watched.
//
// No task is ever marked as in progress. So a task is watched from when it is next, or the agent names it in a command,
// until the agent finishes it. The goal is watched too, and so is new text that is for no open task. Other open tasks
// are not, since the agent will see them when their turn comes. flows/report-changes.ts has a map of this folder.

import { ACTIVE } from '../system/root';
import { isUnfinished } from '../tasks/read/model';
import { followAdded } from './added';
import { findOwnChanges } from './authorship';
import { type Change, compareSharedParts, compareTasks, endsTask, type Followed } from './changes';
import { findLosses, type Losses } from './git-losses';
import { isNextExpected } from './next-task';
import { findNext, hasWords, markWatched, type Snapshot, type TaskSnapshot } from './snapshot';
import { namedIds, subjectsOf, type ToolCall } from './tool-call';
import { findUnseenTasks, findUnseenTexts, markUnseen, printedWith, type Unseen } from './unseen';

export interface Selection {
  toReport: Change[];
  own: Change[];
  /** What a git command in the call may have taken away. */
  losses: Losses | undefined;
  /** Otherwise the agent knows what the next task says, and gets only its title. */
  printsNextInFull: boolean;
  /** To be compared with the files at the next event. */
  snapshot: Snapshot;
}

/** `reproduced` names the files that replay.ts proves the call to have edited. */
export function selectChanges(before: Snapshot, after: Snapshot, call: ToolCall, reproduced: string[]): Selection {
  // What has changed, and what is watched?
  const earlier = compareTasks(before, after);
  const followed = [...earlier, ...followAdded(after, earlier, call)];
  const next = findNext(after);
  const watched = findWatched(after, followed, call);
  const ofSharedParts = compareSharedParts(
    before,
    after,
    earlier.filter(({ latest }) => watched.has(latest)),
  );

  // What has the agent done itself?
  const own = findOwnChanges([...followed.flatMap(({ changes }) => changes), ...ofSharedParts], call, reproduced);
  const isOwnEdit = reproduced.includes(ACTIVE);
  const isNextUnexpected = !isOwnEdit && !isNextExpected(next, followed, own, call);

  // Has it seen the next task?
  const unseen: Unseen = new Set([
    ...findUnseenTasks(after, followed, own, isOwnEdit),
    ...findUnseenTexts(before, after, ofSharedParts),
  ]);
  const isNextUnseen =
    !!next && printedWith(after, next).some((part) => unseen.has(part)) && !call.shownAsNext.includes(next.id ?? '');
  const wasNextWatched = followed.some((one) => one.after === next && one.before.isWatched);
  const printsNextInFull = isNextUnseen || (isNextUnexpected && !wasNextWatched);

  // What is it told?
  const ofTasks = followed.flatMap((one) => {
    if (!watched.has(one.latest)) return findTextOfFinished(one);
    // Of a task that the notice prints in full for the first time, it only remains to say that it has been reopened.
    const isPrinted = one.latest === next && printsNextInFull && !wasNextWatched;
    return isPrinted ? one.changes.filter(({ part }) => part === 'Status') : one.changes;
  });
  const ofNext: Change[] = isNextUnexpected ? [{ part: 'next', was: findNext(before)?.id }] : [];
  const toReport = [...ofTasks, ...ofSharedParts, ...ofNext].filter((change) => !own.has(change));
  const losses = call.gitEffect && findLosses(call.gitEffect, { before, after, followed, toReport, own });
  // After the agent's own move, only the task is printed. That is no loss, so it is added after `findLosses`.
  if (isNextUnseen && !isNextUnexpected) toReport.push({ part: 'next' });

  // What is kept for the next event?
  markUnseen(after, unseen, call);
  const ended = new Set([...own].filter(endsTask).map(({ task }) => task));
  const gone = followed.filter((one) => !one.after).map((one) => one.before);
  const snapshot = markWatched(after, gone, (task) => watched.has(task) && !ended.has(task));
  return { toReport, own: [...own], losses, printsNextInFull, snapshot };
}

/** The snapshot to keep where there is none to compare it with. */
export function markFirstSnapshot(snapshot: Snapshot, call: ToolCall): Snapshot {
  markUnseen(snapshot, new Set([...snapshot.tasks.filter(hasWords), ...snapshot.texts]), call);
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
