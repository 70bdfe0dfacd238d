// Which words the agent has not been shown. It may make a task next without seeing it, as with `complete | tail -1`.
// So each task, and each heading's text, is marked while it has such words. A marked task is printed when it is next.
//
// Words count as seen once their task has been next, `list ID` has shown it, or a notice has quoted them. The agent's
// own words count too.

import { compareLines } from '../tasks/edits';
import { groupBy } from '../tasks/pairing';
import { addsWords, type Change, type Followed, linesOf } from './changes';
import { findNext, hasWords, type SharedText, type Snapshot, type TaskSnapshot, textsOver } from './snapshot';
import type { ToolCall } from './tool-call';

export type Unseen = Set<TaskSnapshot | SharedText>;

/** `isOwnEdit` says that the agent has made every change in active.md. */
export function findUnseenTasks(after: Snapshot, followed: Followed[], own: Set<Change>, isOwnEdit: boolean) {
  const addsOthersWords = (change: Change) => addsWords(change) && !own.has(change);
  // New words in a watched task are quoted at once.
  const isUnseen = ({ before, changes }: Followed) =>
    before.hasUnseenWords || (!before.isWatched && changes.some(addsOthersWords));
  const history = new Map(followed.map((one) => [one.after, one]));
  // If a task has gone, a new one may be that task under another title, with a person's words.
  const areNewOnesOwn = isOwnEdit && followed.every((one) => one.after || one.before.isGone);
  return after.tasks.filter((task) => {
    const one = history.get(task);
    return hasWords(task) && (one ? isUnseen(one) : !areNewOnesOwn);
  });
}

/** The agent knows the lines in `watchedChanges`: it has either made such a change itself, or is now told of it. */
export function findUnseenTexts(before: Snapshot, after: Snapshot, watchedChanges: Change[]): SharedText[] {
  const seen = before.texts.filter(({ hasUnseenWords }) => !hasUnseenWords);
  const seenAt = groupBy(seen, ({ place }) => place);
  const knownLines = new Set(watchedChanges.map(({ now }) => now));
  return after.texts.filter(({ place, lines }) =>
    compareLines(linesOf(seenAt.get(place)), lines).some(({ now }) => now && !knownLines.has(now)),
  );
}

/** What is printed with a task: its own words, and the text of its headings. */
export function printedWith(snapshot: Snapshot, task: TaskSnapshot): (TaskSnapshot | SharedText)[] {
  return [task, ...textsOver(snapshot, task)];
}

/** Sets the marks in place. The next task gets none, since by the end of each event the agent has been shown it. */
export function markUnseen(snapshot: Snapshot, unseen: Unseen, call: ToolCall): void {
  const next = findNext(snapshot);
  const shown = snapshot.tasks.filter((task) => task === next || call.listed.includes(task.id ?? ''));
  const seen = new Set(shown.flatMap((task) => printedWith(snapshot, task)));
  for (const part of unseen) if (!seen.has(part)) part.hasUnseenWords = true;
}
