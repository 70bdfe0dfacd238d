// Merges three versions of a whole file, and finds the ids that both sides gave out.
//
//   base             ours             theirs           result
//   next: P1-A2      next: P1-A3      next: P1-A3      next: P1-A3
//   P1-A1 Paint      P1-A1 Paint      (deleted)
//                    P1-A2 Dig        P1-A2 Mow        P1-A2 Dig       both are disputed, and renumber.ts will
//                                                      P1-A2 Mow       give each a new id

import { IdAllocator } from '../tasks/ids';
import { isBlank, type Line, trimmedEnd, withoutLineEnd } from '../tasks/lines';
import { findProject } from '../tasks/queue';
import { TEXT_COMMENT } from '../tasks/read/asides';
import { linesOfTask } from '../tasks/read/block';
import type { Project, Task, TaskFile } from '../tasks/read/model';
import { parseTaskFile } from '../tasks/read/parse';
import { readCurrentLabel } from '../tasks/read/syntax';
import { formatTitle } from '../tasks/show/as-typed';
import { withValue } from '../tasks/write/block-lines';
import { withCounters } from '../tasks/write/counters';
import { keepHeadings, withSplices } from '../tasks/write/keep-headings';
import { replacementOfTask } from '../tasks/write/splice';
import { type Chunk, chunkText, isHeading, joinChunks } from './chunks';
import { isDisputed, numberProjects } from './disputes';
import { cutFile, type Matches } from './file-chunks';
import { groupProjectVersions, groupTaskVersions } from './match';
import { mergeChunks, type Resolver } from './merge-chunks';
import { mergeTask } from './merge-task';
import { Clash, chooseVersion, mapThree, type Three, throwClash, type Versions } from './versions';

export interface MergedFile {
  file: TaskFile;
  /** Ids that could mean another task: both sides gave them out, or their project has another number now. */
  disputedIds: string[];
  /** What the user is told: another number, another id or another order. */
  report: string[];
}

export interface MergeOptions {
  /** Numbers that are taken elsewhere. */
  reserved?: IdAllocator;
  /** The tasks of archive.md in each version. */
  archived?: Three<Task[]>;
  /**
   * For archive.md, and for a base that git has built from several merge bases: a clash keeps both texts, and no
   * project is renumbered.
   */
  keepBoth?: boolean;
}

interface MergedTask {
  lines: Line[];
  project: Versions<Project>;
}

export function mergeFile(given: Three<TaskFile>, options: MergeOptions = {}): MergedFile {
  const files = mapThree(given, withFileLinesBelowText);
  const { reserved, archived = { base: [], ours: [], theirs: [] }, keepBoth = false } = options;
  const ids = new IdAllocator();
  for (const taken of [given.base.ids, given.ours.ids, given.theirs.ids, reserved]) if (taken) ids.reserveAll(taken);
  const { tasks, inArchive } = groupVersionsInFile(files, archived);
  const projects = groupProjectVersions(mapThree(files, (file) => file.projects));
  const { numbers, report } = numberProjects(files, new Set(projects.values()), keepBoth ? undefined : ids);
  const serials = new Map([...projects.values(), ...tasks.values()].map((versions, i) => [versions, i]));
  const matches: Matches = { tasks, projects, numbers, serials };

  const mergedTasks = new Map<Versions<Task>, MergedTask>();
  for (const task of new Set(tasks.values())) {
    const lines =
      mergeTaskOrKeepBoth(files, task, { keepBoth }) ??
      (inArchive.has(task) ? linesIfRenumbered(files, task) : undefined);
    const project = chooseProject(task, projects);
    if (lines && project) mergedTasks.set(task, { lines, project });
  }
  const { chunks, bothReordered } = mergeChunks(
    mapThree(files, (file) => cutFile(file, matches)),
    resolverFor(files.ours, matches, mergedTasks, { keepBoth }),
  );
  for (const project of bothReordered) {
    report.push(
      `Both sides reordered ${project?.ours?.name ?? 'the tasks'}. Our order stays, so redo their moves by hand.`,
    );
  }
  const lines = [...joinChunks(chunks), ...files.ours.lines.slice(trimmedEnd(files.ours.lines))];
  const headings = new Set(chunks.filter(isHeading).flatMap((heading) => heading.lines.slice(0, 1)));
  const file = parseTaskFile(withCounters(keepHeadings(parseTaskFile(lines), headings), ids));
  file.ids.reserveAll(ids);

  const merged: MergedFile = { file, disputedIds: [], report };
  if (keepBoth) return merged;
  for (const [task, versions] of readBack(file, chunks)) {
    if (task.id && isDisputed(task.id, versions, files, matches)) merged.disputedIds.push(task.id);
    const otherId = [versions.ours?.id, versions.theirs?.id].find((id) => id && id !== task.id);
    if (otherId) report.push(`${otherId} is now ${formatTitle(task)}`);
  }
  return merged;
}

/** A task is one chunk, so a link definition or a counter in the middle of its text must first move below it. */
function withFileLinesBelowText(file: TaskFile): TaskFile {
  const tasks = file.tasks.filter(({ fileLines }) => fileLines.length > 0);
  const splices = tasks.map((task) => replacementOfTask(file.lines, task, linesOfTask(file, task)));
  return splices.length > 0 ? withSplices(file, splices) : file;
}

/**
 * Each task of the file with its versions there. Archived tasks take part in the matching, so that none is mistaken for
 * another, but are left out of the result. `inArchive` has the tasks that some version has archived.
 */
function groupVersionsInFile(files: Three<TaskFile>, archived: Three<Task[]>) {
  const inBothFiles = groupTaskVersions(mapThree(files, (file, version) => [...archived[version], ...file.tasks]));
  const isArchived = new Set(Object.values(archived).flat());
  const tasks = new Map<Task, Versions<Task>>();
  const inArchive = new Set<Versions<Task>>();
  for (const all of new Set(inBothFiles.values())) {
    const unlessArchived = (task: Task | undefined) => (task && !isArchived.has(task) ? task : undefined);
    const versions = {
      base: unlessArchived(all.base),
      ours: unlessArchived(all.ours),
      theirs: unlessArchived(all.theirs),
    };
    for (const task of Object.values(versions)) if (task) tasks.set(task, versions);
    if (Object.values(all).some((task) => isArchived.has(task))) inArchive.add(versions);
  }
  return { tasks, inArchive };
}

/** A task goes to their project if only they moved it. */
function chooseProject(task: Versions<Task>, projects: Matches['projects']): Versions<Project> | undefined {
  const projectOf = (version: Task) => projects.get(version.project);
  const deciding = chooseVersion(task, projectOf, (ours) => ours) ?? task.ours ?? task.theirs;
  return deciding && projectOf(deciding);
}

function mergeTaskOrKeepBoth(
  files: Three<TaskFile>,
  task: Versions<Task>,
  { keepBoth }: MergeOptions,
): Line[] | undefined {
  const { base, ours, theirs } = mapThree(files, (file, version) => task[version] && linesOfTask(file, task[version]));
  try {
    return mergeTask({ base, ours, theirs });
  } catch (error) {
    if (!(keepBoth && error instanceof Clash)) throw error;
    return [...(ours ?? []), ...(theirs ?? []).map(withoutLineEnd)];
  }
}

/**
 * A task that one side archived while the other renumbered it stays for now, so that copies.ts passes its new id on.
 */
function linesIfRenumbered(files: Three<TaskFile>, task: Versions<Task>): Line[] | undefined {
  const side = task.ours ? 'ours' : 'theirs';
  const kept = task[side];
  return kept?.formerIds.includes(task.base?.id ?? '') ? linesOfTask(files[side], kept) : undefined;
}

/** Decides each chunk's merged lines. The tasks are merged already. */
function resolverFor(
  ours: TaskFile,
  matches: Matches,
  tasks: Map<Versions<Task>, MergedTask>,
  { keepBoth }: MergeOptions,
): Resolver {
  const inUse = new Set([...tasks.values()].map((task) => task.project));
  const ifBothChanged = (our: Chunk, their: Chunk): Chunk =>
    keepBoth
      ? { ...our, lines: [...our.lines, ...their.lines.map(withoutLineEnd)] }
      : throwClash(chunkText(our), chunkText(their));

  return (chunk, versions) => {
    let chosen: Chunk | undefined;
    switch (chunk.kind) {
      case 'task': {
        const merged = tasks.get(chunk.task);
        return merged?.project === chunk.project ? merged.lines : undefined;
      }
      case 'currentProject':
        if (versions.ours) return followRenaming(chunk.lines, ours, matches);
        return ours.projects.length === 0 ? chunk.lines : undefined;
      case 'counter':
        // Its number is set afterwards, and is not compared. So a deleted project's counter is deleted too.
        chosen = chooseVersion(versions, chunk.project ? () => '' : chunkText, (our) => our);
        if (chunk.project && inUse.has(chunk.project) && keepsSection(chunk.project)) chosen ??= chunk;
        break;
      case 'projectHeading':
        chosen = chooseVersion(versions, chunkText, versions.base ? ifBothChanged : (our) => our);
        // A project that one side deleted gets its heading back if it still has a task.
        if (inUse.has(chunk.project) && !(chunk.project.ours && chunk.project.theirs)) chosen ??= chunk;
        break;
      default:
        chosen = chooseVersion(versions, chunkText, ifBothChanged);
    }
    // Their lines take the line ends of our file.
    return chosen === versions.theirs ? chosen?.lines.map(withoutLineEnd) : chosen?.lines;
  };
}

/** Our `Current project:` line, with the project's new name if they renamed it. */
function followRenaming(lines: Line[], ours: TaskFile, { projects }: Matches): Line[] {
  const current = findProject(ours, ours.current?.name ?? '');
  const versions = (current && projects.get(current)) ?? {};
  const named = chooseVersion(
    versions,
    ({ name }) => name,
    (our) => our,
  );
  return named && named !== current ? withValue(lines, readCurrentLabel, named.name) : lines;
}

/** False where a side deleted the project's heading and counter, but left its tasks. */
function keepsSection({ ours, theirs }: Versions<Project>): boolean {
  return ours?.sections.length !== 0 && theirs?.sections.length !== 0;
}

/** The merged file's tasks with their versions. Refuses unless each has the lines and the project that it should. */
function readBack(file: TaskFile, chunks: Chunk[]): [Task, Versions<Task>][] {
  const meant = chunks.filter((chunk) => chunk.kind === 'task');
  const countTyped = (lines: Line[]) => lines.filter((line) => !isBlank(line) && line.text !== TEXT_COMMENT).length;
  const readsAsMeant = ({ project, lines }: (typeof meant)[number], i: number) => {
    const task = file.tasks[i] as Task;
    const isInProject = [project.ours?.name, project.theirs?.name].includes(task.project.name);
    return isInProject && countTyped(linesOfTask(file, task)) === countTyped(lines);
  };
  if (file.tasks.length !== meant.length || !meant.every(readsAsMeant)) {
    throw new Clash('the headings, text or fences around the tasks');
  }
  return meant.map(({ task }, i) => [file.tasks[i] as Task, task]);
}
