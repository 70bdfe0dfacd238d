// `add`: adds tasks. If an open task already has the title, its id is returned, so a retry adds nothing twice.

import { joinNotice, readStdinLines, wantsStdin } from '../flows/argument-text';
import { editTaskFile, warnIfIdsWereGiven } from '../flows/store';
import { Failure, ok, type Signal } from '../signal';
import { openWorkspace } from '../system/workspace';
import { comparisonKey } from '../tasks/compare';
import { cleanTitle, withoutListMarker } from '../tasks/input';
import { originalOf } from '../tasks/queue';
import { isUnfinished, type Project, type TaskFile } from '../tasks/read/model';
import { DEFAULT_PROJECT } from '../tasks/read/projects';
import type { Draft } from '../tasks/write/draft';
import type { Args } from './table';

export async function run({ words, flags }: Args): Promise<Signal> {
  const batch = wantsStdin(words);
  const titles = batch ? await titlesFromStdin() : [cleanTitle(words.join(' '))];
  const { result, queue, notices } = await editTaskFile(openWorkspace(), (draft, current) =>
    addAll(draft, current ?? draft.addProject(DEFAULT_PROJECT), titles, flags.has('top') ? 'top' : 'last'),
  );
  const ids = result.map(({ id }) => id).join(',');
  const existing = result.filter(({ existed }) => existed).map(({ id, title }) => `${id} exists already: ${title}`);
  return ok(`${existing.length > 0 && !batch ? 'EXISTS' : 'ADDED'}:${ids}`, [
    ...notices,
    ...joinNotice(words, titles[0] ?? ''),
    ...existing,
    ...formatHeading(queue.file, (result.find(({ existed }) => !existed) ?? result[0])?.id),
    ...(await warnIfIdsWereGiven(queue)),
  ]);
}

/** New tasks go last, or first, which may be under a subheading such as "Out of scope". */
function formatHeading({ tasks }: TaskFile, id: string | undefined): string[] {
  const heading = tasks.findLast((task) => task.id === id)?.heading;
  if (!heading) return [];
  const isBreakWithText = heading.kind === 'break' && heading.end > heading.body;
  return [
    ...(heading.path.length > 0 ? [`${id} is under the heading ${heading.path.join(' > ')}.`] : []),
    ...(isBreakWithText ? [`${id} is under the \`---\` at line ${heading.at + 1}, whose text is for it too.`] : []),
  ];
}

async function titlesFromStdin(): Promise<string[]> {
  const titles = (await readStdinLines()).flatMap((line, i) => {
    try {
      return line.trim() ? cleanTitle(withoutListMarker(line)) : [];
    } catch (error) {
      if (error instanceof Failure) error.lines.unshift(`Nothing was added, because of line ${i + 1}.`);
      throw error;
    }
  });
  if (titles.length > 0) return titles;
  throw new Failure('USAGE', 'Standard input is empty.', 'Pipe one title per line into `add -`.');
}

function addAll(draft: Draft, project: Project, titles: string[], where: 'top' | 'last') {
  // The first open task with each title. One that git brought back after it was finished is not open.
  const tasks = project.tasks.filter((task) => task.id && isUnfinished(originalOf(task)));
  const open = new Map(tasks.reverse().map((task) => [comparisonKey(task.title), task]));
  /** By title, since standard input may repeat one. */
  const ids = new Map<string, string | undefined>();
  return titles.map((title) => {
    const key = comparisonKey(title);
    const task = open.get(key);
    const isRepeated = ids.has(key);
    if (!isRepeated) {
      const isInPlace = titles.length === 1 && task === project.tasks[0];
      if (task && where === 'top' && !isInPlace) draft.moveToTop(task);
      ids.set(key, task ? task.id : draft.add(project, title, where));
    }
    return { id: ids.get(key), title: task?.title ?? title, existed: isRepeated || task !== undefined };
  });
}
