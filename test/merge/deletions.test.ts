// Random pairs of branches that delete tasks by hand, which the simulation leaves out. An edit must beat a deletion,
// and a deletion must beat no edit. Nothing is moved here: docs/merging.md says what git does with a moved block.

import { expect, test } from 'vitest';
import { splitLines } from '../../lib/tasks/lines';
import { entriesOf } from '../../lib/tasks/note-entries';
import { parseTaskFile } from '../../lib/tasks/read/parse';
import { block, board } from '../support/history.mjs';
import { repository } from '../support/project';
import { random, seeds } from '../support/random';

const OLD = ['b1', 'b2', 'b3', 'b4'];

/** Three commits of random steps. Returns what the branch did to each task, by its title. */
async function develop(project, side, { pick }) {
  const did = new Map();
  const record = (title) => did.get(title) ?? did.set(title, { notes: [] }).get(title);
  for (let step = 0; step < 9; step++) {
    const name = `${side}${step}`;
    const { tasks, lines } = parseTaskFile(splitLines(project.read()));
    const task = pick(tasks);
    const action = pick(task ? ['add', 'top', 'note', 'note', 'delete', 'delete', 'switch'] : ['add']);
    if (action === 'switch') {
      await project.run(['switch', pick([name, name, 'shared'])]);
    } else if (action === 'note') {
      await project.run(['note', task.id, name]);
      record(task.title).notes.push(name);
    } else if (action === 'delete') {
      const rest = lines.toSpliced(task.start - 1, task.end - task.start + 1);
      project.write({ 'active.md': rest.map((line) => `${line.text}\n`).join('') });
      record(task.title).deleted = true;
    } else {
      await project.run(['add', ...(action === 'top' ? ['--top'] : []), name]);
      record(name);
    }
    if (step % 3 === 2) project.commit();
  }
  return { did, tasks: await project.tasks() };
}

const cases = seeds(Number(process.env.SEEDS ?? 10)).flatMap((seed) => [
  ['merge', seed],
  ['rebase', seed],
]);

test.each(cases)('%s, seed %i', async (how, seed) => {
  const rng = random(seed);
  const project = repository().commit({ 'active.md': board(...OLD.map((title, i) => block(`P1-A${i + 1}`, title))) });
  project.git('checkout', '-qb', 'side');
  const theirs = await develop(project, 't', rng);
  project.git('checkout', '-q', 'main');
  const ours = await develop(project, 'o', rng);

  const resolve = async () => {
    expect((await project.run(['merge'])).stdout).toContain('@@OK:MERGED@@');
    project.git('add', '-A');
  };
  if (how === 'merge') project.tryGit('merge', 'side');
  else
    for (let done = project.tryGit('rebase', 'main', 'side'); !done; done = project.tryGit('rebase', '--continue'))
      await resolve();
  await resolve();

  const tasks = await project.tasks();
  const editsOf = (title) => [ours, theirs].flatMap(({ did }) => did.get(title) ?? []);
  const survives = (title) => editsOf(title).length === 0 || editsOf(title).some(({ deleted }) => !deleted);
  const titles = [...new Set([...OLD, ...ours.did.keys(), ...theirs.did.keys()])];
  expect(tasks.map(({ title }) => title).sort()).toEqual(titles.filter(survives).sort());
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
  for (const { title, note, project: home } of tasks) {
    const notes = entriesOf(note);
    expect(notes, title).toEqual(
      expect.arrayContaining(editsOf(title).flatMap((edit) => (edit.deleted ? [] : edit.notes))),
    );
    expect(
      editsOf(title).flatMap((edit) => edit.notes),
      title,
    ).toEqual(expect.arrayContaining(notes));
    expect(new Set(notes).size).toBe(notes.length);
    expect(home, title).toBe([...ours.tasks, ...theirs.tasks].find((task) => task.title === title).project);
  }
});
