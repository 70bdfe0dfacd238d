// Decides what a running agent is told: every change that it has not made itself, to something that is watched.
//
// No task is ever marked as in progress. So a task is watched from when it is next, or the agent names it in a command,
// until the agent finishes it. The goal is watched too, and so is new text that no open task carries. Other open tasks
// are not, since the agent will see them when their turn comes.
//
//   snapshot.ts      what the files say
//   changes.ts       what differs between two snapshots
//   authorship.ts    which of those changes the tool call (tool-call.ts) shows to be the agent's own
//   notice.ts        the rest, in words

import { followTasks } from '../tasks/identity';
import { isUnfinished } from '../tasks/read/model';
import { findOwnChanges, hasPlaced } from './authorship';
import { type Change, compareHeadingTexts, compareProjectAndGoal, compareTask, findUncarriedText } from './changes';
import type { KnownTask, Snapshot } from './snapshot';
import { hasToken, isTaskCommand, namedIds, type ToolCall } from './tool-call';

export interface News {
  /** The changes to report. */
  changes: Change[];
  own: Change[];
  /** The next task was not watched until now, so the agent has not been told what it says. */
  isNextUnknown: boolean;
  /** To be compared with the files at the next event. */
  snapshot: Snapshot;
}

/** A task of the earlier snapshot, and what has become of it. */
interface Followed {
  before: KnownTask;
  after: KnownTask | undefined;
  changes: Change[];
}

export function findNews(before: Snapshot, after: Snapshot, call: ToolCall): News {
  const pairs = followTasks(before.tasks, after.tasks);
  const followed = before.tasks.map((task): Followed => {
    const later = pairs.get(task);
    return { before: task, after: later, changes: compareTask(task, later) };
  });
  const next = after.tasks.find(({ isReady }) => isReady);
  const known = new Set(followed.flatMap((one) => (one.before.isWatched ? (one.after ?? one.before) : [])));
  const named = namedIds(call);
  const isWatched = (task: KnownTask) => known.has(task) || task === next || named.includes(task.id ?? '');

  const ofFile = [
    ...compareHeadingTexts(
      before,
      after,
      [...pairs].filter(([, task]) => isWatched(task)),
    ),
    ...findUncarriedText(before, after),
    ...compareProjectAndGoal(before, after),
  ];
  const own = findOwnChanges([...followed.flatMap(({ changes }) => changes), ...ofFile], call);
  const newNext = isNextExplained(next, followed, own, call) ? [] : [describeNewNext(before)];
  const isNextUnknown = !!next && !known.has(next);

  const ofTasks = followed.flatMap((one) => {
    // The notice ends with all that this task says.
    if (one.after === next && isNextUnknown && newNext.length > 0) return [];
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

/** Nothing else will show the agent what is typed in a finished task. The result that finished it is not such text. */
function findTextOfFinished({ before, after, changes }: Followed): Change[] {
  if (!after || isUnfinished(after)) return [];
  return changes.filter(({ part, now }) => now && (part === 'text' || (part === 'Note' && !isUnfinished(before))));
}

/** Whether the change finishes or deletes its task. */
function endsTask({ part, now, task }: Change): boolean {
  return (part === 'Status' && !!task && !isUnfinished(task)) || (part === 'presence' && !now);
}

/** Whether the next task is the one that the agent expects, after what it has done in this call. */
function isNextExplained(next: KnownTask | undefined, followed: Followed[], own: Set<Change>, call: ToolCall): boolean {
  if ([...own].some(({ part }) => part === 'current project')) return true;
  const isTakenOut = ({ before, after, changes }: Followed) =>
    after?.isReady
      ? isTaskCommand(call) && hasToken(call, ['COMPLETE'], before.id) // It has been reopened since.
      : changes.some((change) => own.has(change));
  const expected = followed.find((one) => one.before.isReady && !isTakenOut(one));
  if (!next) return !expected;
  if (next === expected?.after || hasPlaced(call, next)) return true;
  // Moving the first task down makes another one next, too.
  if (expected?.after?.isReady && hasPlaced({ ...call, tokens: [] }, expected.before)) return true;
  // The agent has answered its question, lifted its hold or reopened it.
  const earlier = followed.find(({ after }) => after === next);
  const changes = earlier && !earlier.before.isReady ? earlier.changes : [];
  return changes.length > 0 && changes.every((change) => own.has(change));
}

/** `was` is the task that was next until now. */
function describeNewNext({ tasks }: Snapshot): Change {
  return { part: 'next', was: tasks.find(({ isReady }) => isReady)?.id };
}

/** A watched task stays in the snapshot when it is gone from the file, since it may come back. */
function markWatched(snapshot: Snapshot, gone: KnownTask[], isWatched: (task: KnownTask) => boolean): Snapshot {
  const present = snapshot.tasks.flatMap((task) => {
    if (isWatched(task)) return { ...task, isWatched: true };
    return task.isGone ? [] : task;
  });
  const absent = gone.filter(isWatched).map((task) => ({ ...task, isWatched: true, isGone: true, isReady: false }));
  return { ...snapshot, tasks: [...present, ...absent] };
}

/**
 * The earlier changes that are still so, followed by the new ones. A later change of the same line replaces an earlier
 * one, and a task that the agent has finished needs no more news.
 */
export function joinChanges(earlier: Change[], { changes, own }: News): Change[] {
  const ended = new Set(own.filter(endsTask).map(({ subject }) => subject));
  const later = [...changes, ...own];
  const replaces = (one: Change, old: Change) =>
    one.part === old.part &&
    one.subject === old.subject &&
    ((!!one.was && one.was === old.now) || (!!one.now && one.now === old.was));
  const isOutdated = (old: Change) => ended.has(old.subject) || later.some((one) => replaces(one, old));
  // The agent may not have heard the start of an entry that was added to, so the entry is to be quoted whole.
  const whole = changes.map((change) =>
    change.part === 'Note' && change.now ? { ...change, was: undefined } : change,
  );
  return [...earlier.filter((old) => !isOutdated(old)), ...whole];
}
