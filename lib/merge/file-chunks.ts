// Cuts one version of a file into chunks, with keys that mean the same in all three versions.
// Its headings and counters already carry their projects' final numbers. Where both sides created a P2 and ours becomes
// P3, `## P2: web` is cut as `## P3: web`, so the merge sees no difference between the versions there.

import { formatCounter } from '../tasks/ids';
import { textAt, withText } from '../tasks/lines';
import { linesOfTask } from '../tasks/read/block';
import type { Project, Task, TaskFile } from '../tasks/read/model';
import { type Chunk, cutIntoChunks, type Part, type Role } from './chunks';
import type { Versions } from './versions';

/** The tasks and projects of the three versions, as match.ts has grouped them. */
export interface Matches {
  tasks: Map<Task, Versions<Task>>;
  projects: Map<Project, Versions<Project>>;
  /** Every project's number after the merge. */
  numbers: Map<Versions<Project>, number>;
  /** A serial number for each task and project, from which keys are made. */
  serials: Map<Versions<Task> | Versions<Project>, number>;
}

export function cutFile(file: TaskFile, matches: Matches): Chunk[] {
  const { lines, current } = file;
  // A project's heading is among both kinds of heading, and the later entry counts.
  const parts = new Map([
    ...headingParts(file),
    ...projectHeadingParts(file, matches),
    ...counterParts(file, matches),
    ...taskParts(file, matches),
  ]);
  if (current) {
    parts.set(current.at, {
      role: { kind: 'currentProject', key: 'currentProject' },
      lines: lines.slice(current.at, current.end),
    });
  }
  return cutIntoChunks(file, parts);
}

function headingParts({ lines, headings }: TaskFile): [number, Part][] {
  return headings
    .filter(({ kind }) => kind !== 'top')
    .map(({ kind, at, body }) => [
      at,
      { role: { kind: 'heading', isBreak: kind === 'break' }, lines: lines.slice(at, body) },
    ]);
}

function projectHeadingParts({ lines, projects }: TaskFile, matches: Matches): [number, Part][] {
  return projects.flatMap((own) => {
    const project = matches.projects.get(own) as Versions<Project>;
    const oursHasNoHeading = project.ours?.sections[0]?.body === 0;
    const opensSection = !(own === project.theirs && oursHasNoHeading);
    const headed = own.sections.filter((section) => section.body > 0);
    return headed.map(({ start, body, number }, i): [number, Part] => {
      const final = number === own.number ? matches.numbers.get(project) : number;
      const text = final === number ? textAt(lines, start) : textAt(lines, start).replace(/(?<=P)\d+/i, `${final}`);
      const key = `heading ${i} of ${matches.serials.get(project)}`;
      const role: Role = { kind: 'projectHeading', key, project, opensSection };
      return [start, { role, lines: [withText(lines[start], text), ...lines.slice(start + 1, body)] }];
    });
  });
}

function counterParts({ lines, counters, projects }: TaskFile, matches: Matches): [number, Part][] {
  const byNumber = new Map(projects.toReversed().map((own) => [own.number, matches.projects.get(own)]));
  return counters.map(({ at, project: number, task }) => {
    const project = task === undefined ? undefined : byNumber.get(number);
    const final = (project && matches.numbers.get(project)) ?? number;
    const text = final === number ? textAt(lines, at) : formatCounter({ project: final, task: 1 });
    const owner = project ? matches.serials.get(project) : task === undefined ? 'projects' : `deleted P${number}`;
    return [at, { role: { kind: 'counter', key: `counter of ${owner}`, project }, lines: [withText(lines[at], text)] }];
  });
}

/**
 * A task's key names its project too. One that a side moved to another project is thus dropped here and added there.
 */
function taskParts(file: TaskFile, matches: Matches): [number, Part][] {
  return file.tasks.map((own) => {
    const task = matches.tasks.get(own) as Versions<Task>;
    const project = matches.projects.get(own.project) as Versions<Project>;
    const key = `task ${matches.serials.get(task)} in ${matches.serials.get(project)}`;
    return [own.start, { role: { kind: 'task', key, task, project }, lines: linesOfTask(file, own) }];
  });
}
