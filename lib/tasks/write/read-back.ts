// Checks every write: the changed lines are parsed again, and each task must read as it was meant to.
// For example, a block that is moved below a task written as a heading can become part of that task.

import type { Task, TaskFile } from '../read/model';

/** What a task must read back as. `start` is its position in the old lines, which gives its place in the order. */
export type ExpectedTask = Pick<Task, 'id' | 'title' | 'state' | 'note' | 'start'> & { project: { name: string } };

/** The first task that is missing from the result, reads differently there, or was not expected at all. */
export function findMisreadTask({ tasks }: TaskFile, expected: ExpectedTask[]): ExpectedTask | undefined {
  return expected.find((meant, i) => !readsAs(tasks[i], meant)) ?? tasks[expected.length];
}

function readsAs(task: Task | undefined, { id, title, state, note, project }: ExpectedTask): boolean {
  if (!task) return false;
  return (
    task.id === id &&
    task.title === title &&
    task.state === state &&
    task.note === note &&
    task.project.name === project.name
  );
}
