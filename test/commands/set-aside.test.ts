// After the fifth failure of `verify`, the agent runs the git command in the message, exactly as it is printed.

import { describe, expect, test } from 'vitest';
import { TASKS } from '../support/agent';
import { POSIX, Project, repository } from '../support/project';

const SETTINGS = { 'package.json': { signalTask: { verify: 'exit 1' } } };

async function failFiveTimes(project) {
  for (let round = 1; round < 5; round++) await project.run(['complete', 'P1-A1']);
  return (await project.run(['complete', 'P1-A1'])).lines.find((line) => line.startsWith('git '));
}

describe.runIf(POSIX)('the command', () => {
  test.each(['.', 'my app', 'my app/src'])('run in %j, stashes the work and leaves our three files', async (cwd) => {
    const top = repository({ 'old.txt': 'old', 'proactive.md': 'old' });
    const project = new Project({ ...SETTINGS, 'active.md': TASKS, 'INTENT.md': 'A shed.' }, top.path('my app'));
    project.write({ 'src/app.js': 'old' }).commit();
    project.change(/(Three\n.*)TODO/, '$1done');
    await project.run(['archive']);
    project.write({ 'INTENT.md': 'A barn.', 'src/app.js': 'broken', 'src/new.js': 'broken' });
    top.write({ 'proactive.md': 'broken' }).sh('git rm -q old.txt && git add "my app/INTENT.md"');
    const command = await failFiveTimes(project);
    const before = top.snapshot();

    top.sh(command, { cwd });
    expect(
      top
        .git('status', '--porcelain')
        .match(/\w+\.\w+/g)
        .sort(),
    ).toEqual(['INTENT.md', 'active.md', 'archive.md']);
    expect([project.read('INTENT.md'), await project.token('list')]).toEqual(['A barn.', '@@OK:LIST:NEXT:P1-A2@@']);
    top.commit().git('stash', 'pop');
    expect(top.snapshot()).toEqual(before);
  });

  test('leaves the file to which active.md links', async () => {
    const project = repository({ ...SETTINGS, 'notes/tasks.md': TASKS });
    project.sh('ln -s notes/tasks.md active.md');
    project.commit().write({ 'new.js': 'broken' });
    project.sh(await failFiveTimes(project));
    expect([project.has('new.js'), await project.token('list')]).toEqual([false, '@@OK:LIST:NEXT:P1-A2@@']);
  });
});

test('outside git, there is no such command', async () => {
  expect(await failFiveTimes(new Project({ ...SETTINGS, 'active.md': TASKS }))).toBeUndefined();
});
