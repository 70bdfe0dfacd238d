// A ticked box keeps a task completed whatever its Status says, so all advice to reopen a task names the box.

import { expect, test } from 'vitest';
import { startAgent } from '../support/agent';
import { change, diverge } from '../support/branches';
import { block, board } from '../support/history.mjs';
import { POSIX, Project } from '../support/project';

const WITH_BOX = board(block('P1-A1', 'Build the form').replace('- ', '- [ ] '));

test('a notice of a reason below a ticked task says to untick it, which makes it next', async () => {
  const { project, tool } = await startAgent(board('- [x] Build the form\n'));
  project.change(/$/, '\nIt has no labels.\n');
  expect((await tool()).split('\n').slice(-2)).toEqual([
    '  It has no labels.',
    'Completed already: "Build the form". If the work does not meet this, set the Status back to TODO and untick the box.',
  ]);
  expect(await project.change('[x]', '[ ]').token('list')).toContain('LIST:NEXT');
});

test.each([
  ['indented right below it', '\n  It has no labels.'],
  ['behind its title', ' It has no labels.'],
])('a reason that is typed %s joins the title of a task with no id, and is heard too', async (_, reason) => {
  const { project, tool } = await startAgent(board('- [x] Plan it\n- [x] Build the form\n'));
  project.change('the form', `$&${reason}`);
  expect((await tool()).split('\n').slice(-2)).toEqual([
    '  Build the form It has no labels.',
    expect.stringMatching(/^Completed already: .* and untick the box\.$/),
  ]);
  project.change(/$/, '- [x] Paint it\n');
  expect(await tool()).toBe('');
});

test('complete says so where it has ticked the box, and both steps are needed', async () => {
  const project = new Project({ 'active.md': `${WITH_BOX}\nWith labels.\n` });
  expect((await project.run(['complete', 'P1-A1'])).lines[0]).toMatch(/back to TODO and untick the box:$/);
  expect(await project.change('COMPLETED', 'TODO').token('list')).toBe('@@OK:LIST:EMPTY@@');
  expect(await project.change('[x]', '[ ]').token('list')).toBe('@@OK:LIST:NEXT:P1-A1@@');
});

test.runIf(POSIX)('a failed verify says so where the box was ticked meanwhile', async () => {
  const project = new Project({
    'active.md': WITH_BOX,
    'ticked.md': WITH_BOX.replace('[ ]', '[x]'),
    'package.json': { signalTask: { verify: 'cp ticked.md active.md; exit 1' } },
  });
  expect((await project.run(['complete', 'P1-A1'])).lines.at(-1)).toMatch(/to TODO and untick the box\.$/);
});

test('merge says so where it quotes words that the work never saw', async () => {
  const project = await diverge([['complete', 'P1-A1']], [change('Note:', '$& with labels')], {
    'active.md': WITH_BOX,
  });
  project.tryGit('merge', 'side');
  expect((await project.run(['merge'])).text).toContain('back to TODO and untick the box.');
});
