// The types that parsing active.md gives. Everything keeps the positions of its lines, counted from 0, so that a change
// can splice just those lines and leave the rest of the file as its author typed it.

import type { Counter, IdAllocator } from '../ids';
import type { Line } from '../lines';

export interface LineInfo {
  /**
   * A `break` is a line such as `---`.
   * `hiddenStart` opens a fence, a comment or front matter, and `hiddenRest` is the rest of it.
   * A `canonicalTask` line is part of a block that fast-path.ts has read already, and has no content here.
   */
  kind: 'blank' | 'text' | 'bullet' | 'heading' | 'break' | 'hiddenStart' | 'hiddenRest' | 'canonicalTask';
  /** In columns. */
  indent: number;
  /** A heading's level, else 0. */
  level: number;
  /** What follows the indent and the marker. */
  content: string;
  /** Where the content starts in the line. */
  offset: number;
  /** Set on the lines that asides.ts gives to the file. */
  aside?: 'comment' | 'footnote' | 'mistyped';
}

/** The lines of a title or field: from `at` up to, but not including, `end`. */
export interface Paragraph {
  at: number;
  end: number;
}

export type State = 'todo' | 'completed' | 'cancelled' | 'other';
export const FIELDS = ['status', 'note', 'dates'] as const;
export type Field = (typeof FIELDS)[number];

export type Fields = Record<Field, Paragraph | undefined>;

/** A task's first line, and the lines that are indented under it. */
export interface Block {
  id: string | undefined;
  /** The ids that it had before `merge` gave it a new one. */
  formerIds: string[];
  title: string;
  state: State;
  /** TODO, COMPLETED, CANCELLED, or any other status as it was typed. */
  status: string;
  /** The value of its Status line, such as `pending, running or failed`. Empty if it has no such line. */
  typedStatus: string;
  /** The rest of its Status, such as `(not before the audit)`. */
  remark: string;
  note: string;
  /** It is unfinished, and has an unanswered question. */
  waiting: boolean;
  added: string | undefined;
  completed: string | undefined;
  /** The mark in its checkbox, if it has one. An open box has an empty mark. */
  box: string | undefined;
  start: number;
  /** The position after the block's last line. Text of the task may follow. */
  blockEnd: number;
  /** The position after the title, which may be wrapped. */
  titleEnd: number;
  fields: Fields;
  /** A second Status line, which shows that another task's title has been deleted. */
  secondStatus: number | undefined;
}

export function isUnfinished({ state }: Pick<Block, 'state'>): boolean {
  return state === 'todo' || state === 'other';
}

export interface Heading {
  /** `top` stands for the start of the file, so that text above every heading has one too. */
  kind: 'top' | 'markdown' | 'break' | 'label' | 'boldLabel';
  level: number;
  name: string;
  at: number;
  /** The position after it, where its text starts. */
  body: number;
}

export interface NestedHeading extends Heading {
  /** The position after its text, which is for all the tasks under it. */
  end: number;
  /** The headings that it is under, outermost first. */
  parents: NestedHeading[];
  /** Its name after those of its parents, without the file's title and the project's heading: `Billing`, `Staging`. */
  path: string[];
}

/** A block with the text below it, up to the next task or heading. */
export interface BlockWithText extends Block {
  /** The position after its text. */
  end: number;
  /** The positions within its text that belong to the file, such as a link definition, with the blank lines above. */
  fileLines: number[];
}

export interface Task extends BlockWithText {
  /** The nearest heading above it. */
  heading: NestedHeading;
  project: Project;
  section: Section | undefined;
  collision?: Collision;
}

/** How a task in active.md duplicates another block, or only its id. `merge` repairs all three. */
export interface Collision {
  /**
   * - `finishedCopy`: it is open, but `other` is the same task, and is finished.
   * - `copy`: `other` is the same task.
   * - `sameId`: `other` is a different task that has or had the same id.
   */
  kind: 'finishedCopy' | 'copy' | 'sameId';
  other: Task;
  inArchive: boolean;
}

/** The lines from a heading like `## P1: name` to the next heading of the same or a higher level. */
export interface Section {
  number: number;
  name: string;
  start: number;
  /** The position after its heading. It is 0 in the section at the top of a file, which has no heading. */
  body: number;
  end: number;
}

/** Sections with the same name are one project. */
export interface Project {
  number: number;
  name: string;
  tasks: Task[];
  /** Empty if the project is known only from the ids of tasks outside every section. */
  sections: Section[];
}

export interface TaskFile {
  lines: Line[];
  /** One for each line. */
  infos: LineInfo[];
  projects: Project[];
  sections: Section[];
  /** In the order of the file. */
  headings: NestedHeading[];
  tasks: Task[];
  /** The `Current project:` line. */
  current: (Paragraph & { name: string }) | undefined;
  /** The `<!-- next: … -->` comments. */
  counters: (Counter & { at: number })[];
  ids: IdAllocator;
  /** The archived tasks with which its own were compared, to find duplicates. */
  archive: Archive;
}

/** The lines of active.md or archive.md, which a task's positions refer to. */
export type Source = Pick<TaskFile, 'lines' | 'infos'>;

export interface Archive extends Source {
  tasks: Task[];
  /** Why archive.md could not be read in full, if it could not. */
  problem?: string;
}

export const NO_ARCHIVE: Archive = { tasks: [], lines: [], infos: [] };

export interface BothFiles<T> {
  active: T;
  archive: T;
}
