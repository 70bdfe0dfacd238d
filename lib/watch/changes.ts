// What differs between two snapshots, whoever changed it. authorship.ts then says which changes are the agent's own.

import { ACTIVE, INTENT } from '../system/root';
import { compareLines, type Edit, findEdits, type LineEdit } from '../tasks/edits';
import { followTasks } from '../tasks/identity';
import { groupBy } from '../tasks/pairing';
import { isUnfinished } from '../tasks/read/model';
import { formatName } from '../tasks/show/as-typed';
import { type SharedText, type Snapshot, type TaskSnapshot, textsOver } from './snapshot';
import type { ToolCall } from './tool-call';

/** `was` and `now` are a line before and after, except where a part says otherwise. */
export interface Change extends LineEdit {
  part:
    | Edit['part']
    | 'id'
    | 'project' // The name of the task's project.
    | 'heading' // The names of the headings that the task is under.
    | 'presence' // The task's title: as `was` if it is gone from the file, and as `now` if it is back.
    | 'heading text'
    | 'text for no open task'
    | 'current project' // Its name.
    | 'next' // `was` is the id of the task that was next.
    | 'intent' // Anything in INTENT.md. It has no `was` or `now`.
    | 'goal'; // The whole goal, as it is sent, so that no line of it is quoted without its context.
  /** The name of its task, or the names of the tasks that a heading's text is for. */
  subject?: string;
  /** Where text that is not a task's own is, as in `under "Billing"`. */
  place?: string;
  /** The task that it is about, in its latest version. */
  task?: TaskSnapshot;
}

/** A task of the earlier snapshot, and what has become of it. */
export interface Followed {
  before: TaskSnapshot;
  /** Undefined if the task is in neither file. */
  after: TaskSnapshot | undefined;
  /** `after`, or else `before`. */
  latest: TaskSnapshot;
  changes: Change[];
}

/** What has happened since the hook's last event. */
export interface Comparison {
  before: Snapshot;
  after: Snapshot;
  /** In the earlier order of the file. */
  followed: Followed[];
  call: ToolCall;
  /** The agent's own changes. */
  own: Set<Change>;
  /** Replaying the call's edit reproduces active.md. */
  isOwnEdit: boolean;
}

export function fileOfChange({ part }: Change): string {
  return part === 'intent' || part === 'goal' ? INTENT : ACTIVE;
}

/** Whether the change finishes or deletes its task. */
export function endsTask({ part, now, task }: Change): boolean {
  return (part === 'Status' && !!task && !isUnfinished(task)) || (part === 'presence' && !now);
}

/** In the earlier order of the file. */
export function compareTasks(earlier: Snapshot, later: Snapshot): Followed[] {
  const pairs = followTasks(earlier.tasks, later.tasks);
  return earlier.tasks.map((before) => follow(before, pairs.get(before)));
}

export function follow(before: TaskSnapshot, after: TaskSnapshot | undefined): Followed {
  const latest = after ?? before;
  const edits = [...compareIdAndLocation(before, after), ...findEdits(before.content, latest.content)];
  const changes = edits.map((edit) => ({ ...edit, subject: formatName(latest), task: latest }));
  return { before, after, latest, changes };
}

function compareIdAndLocation(before: TaskSnapshot, after: TaskSnapshot | undefined): Change[] {
  if (!after || after.isGone) {
    // A finished task may be archived or deleted without any effect on the agent's work.
    const isMissed = !before.isGone && isUnfinished(after ?? before);
    return isMissed ? [{ part: 'presence', was: before.title }] : [];
  }
  const ifChanged = (part: Change['part'], was: string | undefined, now: string | undefined): Change[] =>
    was === undefined || was === now ? [] : [{ part, was, now }];
  return [
    ...(before.isGone && isUnfinished(after) ? [{ part: 'presence', now: after.title } as const] : []),
    ...ifChanged('id', before.id, after.id),
    ...ifChanged('project', before.project.name, after.project.name),
    ...ifChanged('heading', before.heading, after.heading),
  ];
}

/** The changes to INTENT.md, and to all in active.md that is not a task's own. */
export function compareSharedParts(before: Snapshot, after: Snapshot, watched: Followed[]): Change[] {
  const isSwitched = before.project !== undefined && after.project !== undefined && before.project !== after.project;
  return [
    ...compareHeadingTexts(before, after, watched),
    ...findTextForNoOpenTask(before, after),
    ...(isSwitched ? [{ part: 'current project', was: before.project, now: after.project } as const] : []),
    ...(before.intentHash === after.intentHash ? [] : [{ part: 'intent' } as const]),
    ...compareLines([before.goal], [after.goal]).map((edit): Change => ({ ...edit, part: 'goal' })),
  ];
}

/** The heading text of each task, before and after. A change that several tasks share is given once. */
function compareHeadingTexts(before: Snapshot, after: Snapshot, tasks: Followed[]): Change[] {
  const changes = tasks.flatMap(({ before: earlier, after: task }) => {
    if (!task || earlier.isGone || task.isGone || !isUnfinished(task)) return [];
    const old = textsOver(before, earlier);
    const present = textsOver(after, task);
    return compareLines(linesOf(old), linesOf(present)).map((edit): Change => {
      const home = [...present, ...old].find(({ lines }) => lines.includes(edit.now ?? edit.was ?? ''));
      return { ...edit, part: 'heading text', place: home?.place, subject: formatName(task) };
    });
  });
  const shared = groupBy(changes, ({ place, was, now }) => JSON.stringify([place, was, now]));
  return [...shared.values()].map((same) => ({
    ...(same[0] as Change),
    subject: [...new Set(same.map(({ subject }) => subject))].join(', '),
  }));
}

/** New text that no open task will ever be shown with, such as that under a heading with no task. */
function findTextForNoOpenTask(before: Snapshot, after: Snapshot): Change[] {
  const earlier = groupBy(before.texts, ({ place }) => place);
  return [...groupBy(after.texts, ({ place }) => place)].flatMap(([place, texts]) => {
    const unseen = new Set(linesOf(texts.filter(({ isForOpenTask }) => !isForOpenTask)));
    if (unseen.size === 0) return [];
    const edits = findNewLines(linesOf(earlier.get(place)), linesOf(texts), unseen);
    return edits.map((edit): Change => ({ ...edit, part: 'text for no open task', place: place as string }));
  });
}

/** Those of the `wanted` lines that are new or reworded. A line that has only moved is neither. */
function findNewLines(before: string[], after: string[], wanted: Set<string>): LineEdit[] {
  return compareLines(before, after).filter(({ was, now }) => now !== undefined && now !== was && wanted.has(now));
}

export function linesOf(texts: SharedText[] = []): string[] {
  return texts.flatMap(({ lines }) => lines);
}
