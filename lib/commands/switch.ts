// `switch`: makes a project the current one, and creates it if it is new.

import { editTaskFile, warnIfIdsWereGiven } from '../flows/store';
import { ok, printable, type Signal } from '../signal';
import { openWorkspace } from '../system/workspace';
import { comparisonKey } from '../tasks/compare';
import { cleanName, rejectId } from '../tasks/input';
import { findProject } from '../tasks/queue';
import type { Project, TaskFile } from '../tasks/read/model';
import type { Args } from './table';

export async function run({ words }: Args): Promise<Signal> {
  const name = cleanName(words.join(' '));
  // TASK_PROJECT is ignored, since this is the command that creates the project it names.
  const { projectOverride: override, ...workspace } = openWorkspace();
  const { result, queue, notices } = await editTaskFile(workspace, (draft) => {
    const existing = findProject(draft.file, name) ?? findByNumber(draft.file, name);
    if (existing) draft.setCurrent(existing.name);
    else rejectId(name, 'project name');
    return { created: !existing, project: existing ?? draft.addProject(name) };
  });
  const { created, project } = result;
  const lines = created ? [`Created project P${project.number}: ${name}`] : [];
  if (override && comparisonKey(override) !== comparisonKey(project.name))
    lines.push(`TASK_PROJECT keeps this shell on ${override}.`);
  return ok(`SWITCH:${printable(project.name)}`, [...notices, ...lines, ...(await warnIfIdsWereGiven(queue))]);
}

/** An agent that has read `## P1: app` may well guess `switch P1`. */
function findByNumber({ projects }: TaskFile, name: string): Project | undefined {
  return projects.find(({ number }) => `P${number}` === name.toUpperCase());
}
