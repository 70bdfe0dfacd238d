// A change to active.md, as splices into the lines that were read.
// Writing the whole file from its tasks would be simpler, but would lose whatever else people typed there. Splicing can
// go wrong unnoticed, though, so a draft also records what each task should become, and `finish` checks the result.

import { formatCounter, IdAllocator } from '../ids';
import { type Line, newLines, trimmedEnd } from '../lines';
import { needsId } from '../queue';
import { linesOfTask } from '../read/block';
import { fileError } from '../read/markdown';
import type { Project, Task, TaskFile } from '../read/model';
import { firstProjectNumber } from '../read/projects';
import { readCurrentLabel } from '../read/syntax';
import { type Changes, newBlock, rewriteBlock, withValue } from './block-lines';
import { headerPosition, missingCounters, withCounters } from './counters';
import { withSplices } from './keep-headings';
import { findLastPlace, findTopPlace, type Place } from './places';
import { type ExpectedTask, findMisreadTask } from './read-back';
import { removalOf, replacementOfBlock, type Splice } from './splice';

export class Draft {
  private readonly splices: Splice[] = [];
  /** Each changed task with what it becomes, or with undefined if it is removed. */
  private readonly changed = new Map<Task, Task | undefined>();
  private readonly inserted: ExpectedTask[] = [];
  /** For each project, where its last task goes, once that is known. */
  private readonly lastPlaces = new Map<Project, Place>();

  constructor(
    readonly file: TaskFile,
    readonly ids: IdAllocator,
    private readonly now: string,
    /** It has the same tasks as `file`, in the same order, but hand-typed ones have no id yet. */
    readonly onDisk: TaskFile = file,
  ) {}

  get isEmpty(): boolean {
    return this.splices.length === 0;
  }

  update(task: Task, changes: Changes): void {
    this.splices.push(replacementOfBlock(task, rewriteBlock(this.file.lines, task, changes, this.now)));
    const { id = task.id, note = task.note, completed } = changes;
    this.changed.set(task, { ...task, id, note, state: completed ? 'completed' : task.state });
  }

  complete(task: Task, note: string): void {
    this.update(task, { note, completed: this.now });
  }

  remove(task: Task): void {
    this.splices.push(removalOf(this.file.lines, task));
    this.changed.set(task, undefined);
  }

  /** Returns the new task's id. */
  add(project: Project, title: string, where: 'top' | 'last'): string {
    const id = this.ids.takeId(project.number);
    const { at, indent } = this.preparePlace(project, where);
    this.insertTask(at, newBlock(id, title, this.now, indent), { id, title, state: 'todo', note: '', project });
    return id;
  }

  moveToTop(task: Task): void {
    const { at } = this.preparePlace(task.project, 'top');
    this.remove(task);
    this.insertTask(at, linesOfTask(this.file, task), task);
  }

  /** A new project becomes the current one. */
  addProject(name: string): Project {
    const number = this.file.projects.length > 0 ? this.ids.takeProject() : firstProjectNumber(this.file.counters);
    const project = { number, name, tasks: [], sections: [] };
    this.setCurrent(name);
    this.lastPlaces.set(project, this.addHeading(project));
    return project;
  }

  setCurrent(name: string): void {
    const { current, lines, counters } = this.file;
    if (current?.name === name) return;
    if (current) {
      const insert = withValue(lines.slice(current.at, current.end), readCurrentLabel, name);
      this.splices.push({ at: current.at, remove: current.end - current.at, insert });
    } else {
      const at = Math.min(headerPosition(this.file), counters[0]?.at ?? lines.length);
      this.insert(at, newLines(`Current project: ${name}`));
    }
  }

  /** The changed file, with the `next` comments brought up to date. Refuses if any task would not read as meant. */
  finish(): TaskFile {
    const { file, onDisk, changed } = this;
    const after = withSplices(file, this.splices);
    const kept = file.tasks.map((task) => (changed.has(task) ? changed.get(task) : task)).filter((task) => !!task);
    const expected = [...kept, ...this.inserted].sort((a, b) => a.start - b.start);
    const misread = findMisreadTask(after, expected);
    if (!misread) return { ...after, lines: withCounters(after, this.ids) };
    const near = onDisk.tasks[file.tasks.findLastIndex((task) => task.start <= misread.start)];
    const cure = 'Give the tasks around it one form and one indent, as in `- P1-A1: title`';
    throw fileError(
      near?.start ?? 0,
      'active.md',
      'the change would make a task near here be parsed differently',
      cure,
    );
  }

  private insert(at: number, insert: Line[]): void {
    this.splices.push({ at, remove: 0, insert, apart: true });
  }

  private insertTask(at: number, lines: Line[], task: Omit<ExpectedTask, 'start'>): void {
    this.insert(at, lines);
    // It counts as starting on the line above, so that it sorts ahead of a task that starts at `at`.
    this.inserted.push({ ...task, start: at - 1 });
  }

  private addHeading({ number, name }: Project): Place {
    const at = trimmedEnd(this.file.lines);
    this.ids.reserve(number);
    const counter = formatCounter({ project: number, task: this.ids.nextTask(number) });
    this.insert(at, newLines(`## P${number}: ${name}`, '', counter));
    return { at, indent: '' };
  }

  /** Where a task goes. The first time, this writes any heading that the place needs. */
  private preparePlace(project: Project, where: 'top' | 'last'): Place {
    const known = (where === 'top' && findTopPlace(this.file, project)) || this.lastPlaces.get(project);
    if (known) return known;
    const place = findLastPlace(this.file, project) ?? this.addHeading(project);
    if (place.heading) this.insert(place.at, newLines(place.heading));
    this.lastPlaces.set(project, place);
    return place;
  }
}

/**
 * Every write takes three steps: add the `next` comments that are missing, give hand-typed tasks their ids, and apply
 * `change`. Missing comments alone are not a reason to write, so where the last two do nothing, the file is unchanged.
 */
export function applyChange<T>(
  onDisk: TaskFile,
  now: string,
  change: (draft: Draft) => T,
): { file: TaskFile; isChanged: boolean; result: T } {
  const ids = new IdAllocator();
  ids.reserveAll(onDisk.ids);
  const comments = missingCounters(onDisk);
  const withComments = comments.length > 0 ? withSplices(onDisk, comments) : onDisk;

  const naming = new Draft(withComments, ids, now, onDisk);
  for (const task of withComments.tasks.filter(needsId)) naming.update(task, { id: ids.takeId(task.project.number) });
  const withIds = naming.isEmpty ? withComments : naming.finish();

  const draft = new Draft(withIds, ids, now, onDisk);
  const result = change(draft);
  if (!draft.isEmpty) return { file: draft.finish(), isChanged: true, result };
  return { file: naming.isEmpty ? onDisk : withIds, isChanged: !naming.isEmpty, result };
}
