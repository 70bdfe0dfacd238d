// Decides what a running agent is told: every change that it has not made itself, to something that is watched.
//
// No task is ever marked as in progress. So a task is watched from when it is next, or the agent names it in a command,
// until the agent finishes it. The goal is watched too, and so is new text that is for no open task. Other open tasks
// are not, since the agent will see them when their turn comes. flows/report-changes.ts has a map of this folder.

import { ACTIVE } from '../system/root';
import { isUnfinished } from '../tasks/read/model';
import { findOwnChanges } from './authorship';
import { type Change, compareSharedParts, compareTasks, endsTask, type Followed } from './changes';
import { findLosses, type Losses } from './git-losses';
import { isNextExpected } from './next-task';
import { findNext, markWatched, type Snapshot, type TaskSnapshot } from './snapshot';
import { namedIds, type ToolCall } from './tool-call';

export interface Selection {
  toReport: Change[];
  own: Change[];
  /** What a git command in the call may have taken away. */
  losses: Losses | undefined;
  /** The next task was not watched until now, so the agent has not been told what it says. */
  isNextUnknown: boolean;
  /** To be compared with the files at the next event. */
  snapshot: Snapshot;
}

/** `reproduced` names the files that replay.ts proves the call to have edited. */
export function selectChanges(before: Snapshot, after: Snapshot, call: ToolCall, reproduced: string[]): Selection {
  // What has changed, and what is watched?
  const followed = compareTasks(before, after);
  const next = findNext(after);
  const wasWatched = new Set(followed.filter((one) => one.before.isWatched).map(({ latest }) => latest));
  const named = new Set<string | undefined>(namedIds(call));
  const rejected = new Set(followed.filter(isRejected).map(({ latest }) => latest));
  const isWatched = (task: TaskSnapshot) =>
    wasWatched.has(task) || task === next || named.has(task.id) || rejected.has(task);
  const watched = followed.filter(({ latest }) => isWatched(latest));
  const ofSharedParts = compareSharedParts(before, after, watched);

  // What has the agent done itself?
  const own = findOwnChanges([...followed.flatMap(({ changes }) => changes), ...ofSharedParts], call, reproduced);
  const isOfOthers = (change: Change) => !own.has(change);
  const mustNameNext = !reproduced.includes(ACTIVE) && !isNextExpected(next, followed, own, call);

  // What is it told?
  const isNextUnknown = !!next && !wasWatched.has(next);
  const printedInFull = mustNameNext && isNextUnknown ? next : undefined;
  const ofTasks = followed.flatMap((one) => {
    // Of a task that the notice prints in full, it only remains to say that it has been reopened.
    if (one.latest === printedInFull) return one.changes.filter(({ part }) => part === 'Status');
    return isWatched(one.latest) ? one.changes : findTextOfFinished(one);
  });
  const ofNext: Change[] = mustNameNext ? [{ part: 'next', was: findNext(before)?.id }] : [];
  const toReport = [...ofTasks, ...ofSharedParts, ...ofNext].filter(isOfOthers);
  const losses = call.gitEffect && findLosses(call.gitEffect, { before, after, followed, toReport, own });

  // What stays watched?
  const ended = new Set([...own].filter(endsTask).map(({ task }) => task));
  const gone = followed.filter((one) => !one.after).map((one) => one.before);
  const snapshot = markWatched(after, gone, (task) => isWatched(task) && !ended.has(task));
  return { toReport, own: [...own], losses, isNextUnknown, snapshot };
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
