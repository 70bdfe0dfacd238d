// Decides what a running agent is told: every change that it has not made itself, to something that is watched.
//
// No task is ever marked as in progress. So a task is watched from when it is next, or the agent names it in a command,
// until the agent finishes it. The goal is watched too, and so is new text that is for no open task. Other open tasks
// are not, since the agent will see them when their turn comes.
//
//   snapshot.ts      what the files say
//   changes.ts       what differs between two snapshots
//   authorship.ts    which of those changes the tool call (tool-call.ts) shows to be the agent's own
//   next-task.ts     whether the agent expects the task that is now next
//   format-notice.ts the other changes, in words

import { followTasks } from '../tasks/identity';
import { isUnfinished } from '../tasks/read/model';
import { findOwnChanges } from './authorship';
import {
  type Change,
  compareHeadingTexts,
  compareProjectAndGoal,
  compareTask,
  endsTask,
  type Followed,
  findTextForNoOpenTask,
} from './changes';
import { isNextExpected } from './next-task';
import type { Snapshot, TaskSnapshot } from './snapshot';
import { namedIds, type ToolCall } from './tool-call';

export interface Selection {
  /** The changes to report. */
  changes: Change[];
  own: Change[];
  /** The next task was not watched until now, so the agent has not been told what it says. */
  isNextUnknown: boolean;
  /** To be compared with the files at the next event. */
  snapshot: Snapshot;
}

export function selectChanges(before: Snapshot, after: Snapshot, call: ToolCall): Selection {
  const pairs = followTasks(before.tasks, after.tasks);
  const followed = before.tasks.map((task): Followed => {
    const later = pairs.get(task);
    return { before: task, after: later, changes: compareTask(task, later) };
  });
  const next = after.tasks.find(({ isReady }) => isReady);
  const watchedBefore = new Set(followed.flatMap((one) => (one.before.isWatched ? (one.after ?? one.before) : [])));
  const named = namedIds(call);
  const isWatched = (task: TaskSnapshot) => watchedBefore.has(task) || task === next || named.includes(task.id ?? '');

  const watchedPairs = [...pairs].filter(([, task]) => isWatched(task));
  const ofFile = [
    ...compareHeadingTexts(before, after, watchedPairs),
    ...findTextForNoOpenTask(before, after),
    ...compareProjectAndGoal(before, after),
  ];
  const own = findOwnChanges([...followed.flatMap(({ changes }) => changes), ...ofFile], call);
  const newNext = isNextExpected(next, followed, own, call) ? [] : [describeNewNext(before)];
  const isNextUnknown = !!next && !watchedBefore.has(next);

  const ofTasks = followed.flatMap((one) => {
    // The notice prints such a task in full. It only remains to say if it has been reopened.
    const isPrinted = one.after === next && isNextUnknown && newNext.length > 0;
    if (isPrinted) return one.changes.filter(({ part }) => part === 'Status');
    return isWatched(one.after ?? one.before) ? one.changes : findTextOfFinished(one);
  });
  const ended = new Set([...own].filter(endsTask).map(({ task }) => task));
  const gone = followed.flatMap((one) => (one.after ? [] : one.before));
  return {
    changes: [...ofTasks, ...ofFile, ...newNext].filter((change) => !own.has(change)),
    own: [...own],
    isNextUnknown,
    snapshot: markWatched(after, gone, (task) => isWatched(task) && !ended.has(task)),
  };
}

/**
 * Nothing else will show the agent what is typed in a finished task. The Status and result that finish it are not news.
 */
function findTextOfFinished({ before, after, changes }: Followed): Change[] {
  if (!after || isUnfinished(after)) return [];
  const parts = isUnfinished(before) ? ['text'] : ['text', 'Note', 'Status', 'title'];
  return changes.filter(({ part, now }) => now && parts.includes(part));
}

function describeNewNext({ tasks }: Snapshot): Change {
  return { part: 'next', was: tasks.find(({ isReady }) => isReady)?.id };
}

/** A watched task stays in the snapshot when it is gone from the file, since it may come back. */
function markWatched(snapshot: Snapshot, gone: TaskSnapshot[], isWatched: (task: TaskSnapshot) => boolean): Snapshot {
  const present = snapshot.tasks.flatMap((task) => {
    if (isWatched(task)) return { ...task, isWatched: true };
    return task.isGone ? [] : task;
  });
  const absent = gone.filter(isWatched).map((task) => ({ ...task, isWatched: true, isGone: true, isReady: false }));
  return { ...snapshot, tasks: [...present, ...absent] };
}
