// Finds the numbers that both sides gave out.
// It compares the counters, not the tasks, because the other side may have deleted its task since. If the base's
// counter is at P1-A3 and theirs at P1-A5, they gave out P1-A3 and P1-A4. Our P1-A4 is then disputed, and our P1-A5 is
// not.

import { type IdAllocator, splitId } from '../tasks/ids';
import type { Project, Task, TaskFile } from '../tasks/read/model';
import type { Matches } from './file-chunks';
import type { Side, Three, Versions } from './versions';

/** Whether the id that a task has after the merge could mean another task to someone. */
export function isDisputed(id: string, task: Versions<Task>, files: Three<TaskFile>, matches: Matches): boolean {
  const side: Side = task.ours?.id === id ? 'ours' : 'theirs';
  const other: Side = side === 'ours' ? 'theirs' : 'ours';
  const [number, taskNumber] = splitId(id);
  const project = files[side].projects.find((one) => one.number === number);
  const hasNewNumber = project && matches.numbers.get(matches.projects.get(project) ?? {}) !== number;
  const otherGaveItOut =
    taskNumber >= files.base.ids.nextTask(number) && taskNumber < files[other].ids.nextTask(number);
  return hasNewNumber || (otherGaveItOut && task[other]?.id !== id);
}

/** Every project's number after the merge. With `ids`, a new project whose number both sides gave out gets another. */
export function numberProjects(files: Three<TaskFile>, projects: Set<Versions<Project>>, ids: IdAllocator | undefined) {
  const numbers = new Map<Versions<Project>, number>();
  const report: string[] = [];
  for (const project of projects) {
    const { base, ours, theirs } = project;
    const { number, name, sections } = (ours ?? theirs ?? base) as Project;
    const isNewOnOneSide = !base && !(ours && theirs) && sections.length > 0;
    const otherGaveItOut =
      number >= files.base.ids.nextProject && number < files[ours ? 'theirs' : 'ours'].ids.nextProject;
    const final = ids && isNewOnOneSide && otherGaveItOut ? ids.takeProject() : number;
    numbers.set(project, final);
    if (final !== number) report.push(`P${number} is now P${final}: ${name}`);
  }
  return { numbers, report };
}
