// Ids such as P1-A3, and the `next` comments that keep an id from being given out twice.
// An agent remembers ids for hours, so one must never come to mean another task.

import { Failure } from '../signal';

/** Numbers have at most 15 digits, which a double holds exactly. */
const LARGEST = 999_999_999_999_999;

export const ID = /(?<![a-z\d])P(\d{1,15})-A(\d{1,15})(?!\d)/i;
const EVERY_ID = new RegExp(ID, 'gi');
const COUNTER = /^<!--\s*next[:：]\s*P(\d{1,15})(?:-A(\d{1,15}))?\s*-->\s*$/i;

function formatId(project: number, task: number): string {
  return `P${project}-A${task}`;
}

export function splitId(id: string): [project: number, task: number] {
  return [Number.parseInt(id.slice(1), 10), Number(id.slice(id.indexOf('-') + 2))];
}

/** An id in its standard form, or undefined if the text is not an id. */
export function normalizeId(text: string): string | undefined {
  if (/^P[1-9]\d{0,14}-A[1-9]\d{0,14}$/.test(text)) return text;
  const bare = text.replace(/\s/g, '');
  return ID.exec(bare)?.[0] === bare ? formatId(...splitId(bare)) : undefined;
}

/** Every id that a text mentions, each in its standard form. */
export function idsIn(text: string): string[] {
  return [...new Set(text.match(EVERY_ID))].map(normalizeId) as string[];
}

/** A `next` comment: `P2` for the next project, or `P1-A3` for a project's next task. */
export interface Counter {
  project: number;
  task?: number;
}

export function readCounter(content: string): Counter | undefined {
  const [, project, task] = COUNTER.exec(content) ?? [];
  return project ? { project: Number(project), task: task ? Number(task) : undefined } : undefined;
}

export function formatCounter({ project, task }: Counter): string {
  return `<!-- next: ${task === undefined ? `P${project}` : formatId(project, task)} -->`;
}

/** Gives out the lowest numbers that are above every reserved one. After `P1-A7` is reserved, P1 gets `P1-A8`. */
export class IdAllocator {
  nextProject = 1;
  private readonly tasks = new Map<number, number>();

  nextTask(project: number): number {
    return this.tasks.get(project) ?? 1;
  }

  /** Reserves a project's number, and its task numbers up to `task`. */
  reserve(project: number, task = 0): void {
    if (project >= this.nextProject) this.nextProject = project + 1;
    if (task >= this.nextTask(project)) this.tasks.set(project, task + 1);
  }

  reserveId(id: string): void {
    const dash = id.indexOf('-');
    this.reserve(Number(id.slice(1, dash)), Number(id.slice(dash + 2)));
  }

  /** `next: P1-A3` reserves P1-A1 and P1-A2, whether or not they are still in the file. */
  reserveBelow({ project, task }: Counter): void {
    if (task === undefined) this.reserve(project - 1);
    else this.reserve(project, task - 1);
  }

  reserveIdsIn(text: string): void {
    for (const id of idsIn(text)) this.reserveId(id);
  }

  reserveAll(other: IdAllocator): void {
    this.reserve(other.nextProject - 1);
    for (const [project, next] of other.tasks) this.reserve(project, next - 1);
  }

  takeProject(): number {
    return inRange(this.nextProject++);
  }

  takeId(project: number): string {
    const task = inRange(this.nextTask(project));
    this.reserve(project, task);
    return formatId(project, task);
  }
}

function inRange(number: number): number {
  if (number < LARGEST) return number;
  throw new Failure('TOO_LONG', 'A number in active.md is so high that none is left above it.', 'Lower it by hand.');
}
