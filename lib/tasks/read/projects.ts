// Finds each project's section, and gives every task its project.
// A file needs no heading at all: a plain checklist is one section, P1 `default`, so it works as it is.

import { comparisonKey } from '../compare';
import { type Counter, readCounter, splitId } from '../ids';
import { readHeading } from './headings';
import { infoAt } from './markdown';
import type { Block, LineInfo, Project, Section, TaskFile } from './model';
import { joinParagraph, pastRunningText } from './paragraph';
import { readCurrentLabel, readIdLabel, readProjectLabel } from './syntax';

export const DEFAULT_PROJECT = 'default';
export const LONGEST_NAME = 80;

export function readSections(infos: LineInfo[]): Pick<TaskFile, 'sections' | 'counters'> {
  const sections: Section[] = [];
  const counters: TaskFile['counters'] = [];
  /** The level of the heading whose section we are in, or 0 outside every section. */
  let openLevel = 0;
  for (let at = 0; at < infos.length; at++) {
    const { kind, content } = infos[at] as LineInfo;
    if (kind === 'canonicalTask' || kind === 'blank') continue;
    const counter = kind === 'hiddenStart' && readCounter(content);
    if (counter) counters.push({ ...counter, at });
    const heading = readHeading(infos, at);
    // `### P1-A1: title` is a task.
    if (heading?.kind !== 'markdown' || (kind === 'heading' && readIdLabel(heading.name))) continue;
    const label = readProjectLabel(heading.name);
    if (!label && heading.level > openLevel) continue;
    const open = sections.at(-1);
    if (open && openLevel) open.end = at;
    openLevel = label ? heading.level : 0;
    if (!label) continue;
    const number = Number(label.label.slice(1));
    sections.push({ number, name: label.value || `P${number}`, start: at, body: heading.body, end: infos.length });
  }

  // The text above the first heading is a section if there is no heading, or if it holds a project's own counter.
  // Its number is 0 until `numberTopSection` has seen its tasks.
  const end = sections[0]?.start ?? infos.length;
  const headed = new Set(sections.map((section) => section.number));
  const own = counters.find(({ at, project, task }) => at < end && task !== undefined && !headed.has(project));
  if (own || sections.length === 0) {
    sections.unshift({ number: own?.project ?? 0, name: DEFAULT_PROJECT, start: 0, body: 0, end });
  }
  return { sections, counters };
}

/** P1, unless a counter shows that P1 existed and was deleted. */
export function firstProjectNumber(counters: Counter[]): number {
  return counters.reduce((most, { project }) => Math.max(most, project), 1);
}

/** Gives the section at the top its number. A file with no heading, no project's counter and no task has no section. */
export function numberTopSection(sections: Section[], counters: Counter[], blocks: Block[]): Section[] {
  const [top, ...rest] = sections;
  if (!top || top.body > 0 || top.number > 0) return sections;
  if (blocks.length === 0) return [];
  const number = blocks.some(({ id }) => id?.startsWith('P1-')) ? 1 : firstProjectNumber(counters);
  return [{ ...top, number }, ...rest];
}

/** For each line of the file, the section that it is in. */
export function sectionsByLine(sections: Section[], lineCount: number): (Section | undefined)[] {
  const byLine = new Array<Section | undefined>(lineCount);
  for (const section of sections) byLine.fill(section, section.start, section.end);
  return byLine;
}

/** The projects, still without their tasks, and the project of each block: its section's, or else that of its id. */
export function findProjects(sections: Section[], blocks: Block[], sectionAt: (Section | undefined)[]) {
  const byName = new Map<string, Project>();
  const byNumber = new Map<number, Project>();
  const register = (number: number, name: string): Project => {
    const project = byName.get(comparisonKey(name)) ?? { number, name, tasks: [], sections: [] };
    byName.set(comparisonKey(name), project);
    if (!byNumber.has(number)) byNumber.set(number, project);
    return project;
  };
  const bySection = new Map(sections.map((section) => [section, register(section.number, section.name)]));
  for (const [section, project] of bySection) project.sections.push(section);

  const projectOfId = (id = '') => {
    const [number] = splitId(id);
    return byNumber.get(number) ?? register(number, number === 1 ? DEFAULT_PROJECT : `P${number}`);
  };
  const projectOfBlock = blocks.map(({ start, id }) => {
    const section = sectionAt[start];
    return (section && bySection.get(section)) ?? projectOfId(id);
  });
  return { projects: [...byName.values()], projectOfBlock };
}

/** The first `Current project:` line among `positions`. The lines below are part of it if they complete a name. */
export function readCurrentProject(infos: LineInfo[], positions: number[], projects: Project[]): TaskFile['current'] {
  const at = positions.find((position) => startsCurrentProject(infos, position));
  if (at === undefined) return undefined;
  const names = new Set(projects.map(({ name }) => comparisonKey(name)));
  const shortest = labelEnd(infos, at);
  const longest = Math.min(pastRunningText(infos, shortest), at + LONGEST_NAME);
  const nameUpTo = (end: number) => readCurrentLabel(joinParagraph(infos, { at, end }))?.value ?? '';
  let end = longest;
  while (end > shortest && !names.has(comparisonKey(nameUpTo(end)))) end--;
  return { at, end, name: nameUpTo(end) };
}

export function startsCurrentProject(infos: LineInfo[], at: number): boolean {
  const isText = infoAt(infos, at).kind === 'text';
  return isText && !!readCurrentLabel(joinParagraph(infos, { at, end: labelEnd(infos, at) }));
}

/** The narrowest wrap splits `Current project:` itself. */
function labelEnd(infos: LineInfo[], at: number): number {
  return at + (infoAt(infos, at).content === 'Current' ? 2 : 1);
}
