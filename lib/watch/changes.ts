// What differs between two snapshots, whoever changed it. authorship.ts then says which changes are the agent's own.

import { clip } from '../signal';
import { compareLines, type Edit, findEdits, type LineEdit } from '../tasks/edits';
import { groupBy } from '../tasks/pairing';
import { isUnfinished } from '../tasks/read/model';
import type { KnownTask, SharedText, Snapshot } from './snapshot';

export interface Change extends LineEdit {
  part:
    | Edit['part']
    // Of one task too. `presence` has `was` if the task is gone, and `now` if it is back.
    | 'id'
    | 'project'
    | 'heading'
    | 'presence'
    // Of the whole file.
    | 'heading text'
    | 'uncarried text'
    | 'current project'
    | 'next'
    | 'goal';
  /** The name of its task, or the names of the tasks that a heading's text is for. */
  subject?: string;
  /** Where text that is not a task's own is, as in `under "Billing"`. */
  place?: string;
  /** The task that it is about, in its latest version. */
  task?: KnownTask;
  /** The same change in the words of the file, where those differ from `was` and `now`. */
  typed?: LineEdit;
}

export function nameOf({ id, title }: KnownTask): string {
  return id ?? `"${clip(title, 60)}"`;
}

/** Words that an edit has if it adds, moves or deletes the whole task. A commit message may have the title alone. */
export function openingOf({ id, title, statusLine }: KnownTask): string {
  return id ? `${title} ${statusLine}` : title;
}

/** `after` is undefined if the task is in neither file. */
export function compareTask(before: KnownTask, after: KnownTask | undefined): Change[] {
  const task = after ?? before;
  const changes = [...comparePlace(before, after), ...findEdits(before.content, task.content)];
  const typedStatus = { was: before.statusLine, now: task.statusLine };
  return changes.map((change) => ({
    ...change,
    ...(change.part === 'Status' && { typed: typedStatus }),
    subject: nameOf(task),
    task,
  }));
}

function comparePlace(before: KnownTask, after: KnownTask | undefined): Change[] {
  if (!after || after.isGone) {
    // A finished task may be archived or deleted without any effect on the agent's work.
    const isMissed = !before.isGone && isUnfinished(after ?? before);
    return isMissed ? [{ part: 'presence', was: before.title, typed: { was: openingOf(before) } }] : [];
  }
  const ifChanged = (part: Change['part'], was: string | undefined, now: string | undefined): Change[] =>
    was === undefined || was === now ? [] : [{ part, was, now }];
  return [
    ...(before.isGone && isUnfinished(after)
      ? [{ part: 'presence', now: after.title, typed: { now: openingOf(after) } } as const]
      : []),
    ...ifChanged('id', before.id, after.id),
    ...ifChanged('project', before.project.name, after.project.name),
    ...ifChanged('heading', before.heading, after.heading),
  ];
}

/** The heading text of each pair's task, before and after. A change that several tasks share is given once. */
export function compareHeadingTexts(before: Snapshot, after: Snapshot, pairs: [KnownTask, KnownTask][]): Change[] {
  const textsOf = ({ texts }: Snapshot, task: KnownTask) => task.textIndexes.map((i) => texts[i] as SharedText);
  const changes = pairs.flatMap(([earlier, task]) => {
    if (earlier.isGone || task.isGone || !isUnfinished(task)) return [];
    const old = textsOf(before, earlier);
    const present = textsOf(after, task);
    return compareLines(linesOf(old), linesOf(present)).map((edit): Change => {
      const home = [...present, ...old].find(({ lines }) => lines.includes(edit.now ?? edit.was ?? ''));
      return { ...edit, part: 'heading text', place: home?.place, subject: nameOf(task) };
    });
  });
  const shared = groupBy(changes, ({ place, was, now }) => JSON.stringify([place, was, now]));
  return [...shared.values()].map((same) => ({
    ...(same[0] as Change),
    subject: [...new Set(same.map(({ subject }) => subject))].join(', '),
  }));
}

/** New text that no open task will ever be shown with, such as that under a heading with no task. */
export function findUncarriedText(before: Snapshot, after: Snapshot): Change[] {
  const earlier = groupBy(before.texts, ({ place }) => place);
  return [...groupBy(after.texts, ({ place }) => place)].flatMap(([place, texts]) => {
    const uncarried = new Set(linesOf(texts.filter(({ isCarried }) => !isCarried)));
    if (uncarried.size === 0) return [];
    return compareLines(linesOf(earlier.get(place)), linesOf(texts))
      .filter(({ was, now }) => now !== undefined && now !== was && uncarried.has(now))
      .map((edit): Change => ({ ...edit, part: 'uncarried text', place: place as string }));
  });
}

function linesOf(texts: SharedText[] = []): string[] {
  return texts.flatMap(({ lines }) => lines);
}

export function compareProjectAndGoal(before: Snapshot, after: Snapshot): Change[] {
  const isSwitched = before.project !== undefined && after.project !== undefined && before.project !== after.project;
  return [
    ...(isSwitched ? [{ part: 'current project', was: before.project, now: after.project } as const] : []),
    ...compareLines(before.goal, after.goal).map((edit): Change => ({ ...edit, part: 'goal' })),
  ];
}
