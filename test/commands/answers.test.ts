// How an answer is read and shown, wherever a person types it.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { NOW, Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const shown = async (project, ...args) => (await project.run(args)).lines;
const ASKED = 'ASK(decide): Purge? | ANSWER:';

describe('an answer that goes on below a blank line', () => {
  test.each([
    ['\nBut keep everything under /2019.\n'],
    ['\nBut keep:\n\n- /2019\n- /2020\n\n'],
    ['\n> Note: keep /2019\n\nNote: and /2020\n'],
    ['\n```\nls /2019\n```\n'],
  ])('is part of its task: %j', async (rest) => {
    const text = board(block('P1-A1', 'Purge', { note: `${ASKED} Yes.` }).replace('  - Dates', `${rest}$&`));
    const project = open(text);
    const lines = rest.split('\n').flatMap((line) => (line ? `  ${line}` : []));
    expect((await shown(project, 'list')).slice(1)).toEqual(['Next: P1-A1: Purge', `  Note: ${ASKED} Yes.`, ...lines]);
    await project.run(['complete', 'P1-A1']);
    expect(project.read()).toBe(text.replace('TODO', 'COMPLETED').replace(/\n$/, `, completed ${NOW}\n`));
  });

  test("does not take in the fields of a list's item", async () => {
    const project = open(
      board('- P1-A1: One\n  - Status: TODO\n\n- Two\n  - Dates: added 2026-01-01\n  - Status: TODO\n'),
    );
    expect(await project.tasks()).toMatchObject([{ title: 'One', added: null }, { title: 'Two' }]);
  });
});

describe('an answer', () => {
  test('is the last thing to be clipped, and clipped text points to list ID', async () => {
    const answer = `ANSWER: ${'Keep it. '.repeat(100)}Really.`;
    const note = ['ASK(decide): Purge?', answer, ...'abcdef'.split('').map((letter) => letter.repeat(175))].join(' | ');
    const first = block('P1-A1', 'One', { note }).replace('  - Dates', '\nAnd /2019.\n$&') + '  - a step\n'.repeat(200);
    const others = Array.from({ length: 12 }, (_, i) => block(`P1-A${i + 2}`, 'long '.repeat(50)));
    const { stdout } = await open(board(first, ...others)).run(['list']);
    expect(stdout.length).toBeLessThan(2000);
    for (const text of [`ASK(decide): Purge? | ${answer} | …`, 'And /2019.', 'see `list P1-A1`', 'see `list P1-A2`'])
      expect(stdout).toContain(text);
  });

  test('in another project is announced, until somebody notes something there', async () => {
    const project = open(
      `${board(block('P1-A1', 'One'))}\n## P2: core\n\n${block('P2-A1', 'Two', { note: `${ASKED} Yes` })}`,
    );
    expect(await shown(project, 'list')).toContain('Other project core: 1 open. An answer has come for P2-A1.');
    await project.run(['note', 'P2-A1', 'started']);
    expect(await shown(project, 'list')).toContain('Other project core: 1 open.');
  });
});

test('an answer typed at the end of the Dates line is shown, but does not count', async () => {
  const waiting = block('P1-A1', 'One', { note: 'ASK(decide): How long? | ANSWER:' });
  const { text } = await open(board(waiting.replace(/\n$/, ' 12 months\n'))).run(['list']);
  expect(text).toMatch(/12 months\n.*Only what is typed right after `ANSWER:`/);
});

test("a task with no id does not take the note of a list's item", async () => {
  const project = open(`${board()}\n- [ ] Fix the parser\n- Ideas\n  - Note: treat null as undefined\n`);
  expect(await project.tasks()).toMatchObject([{ title: 'Fix the parser', note: '' }]);
});

test('the rest of an earlier answer is shown as text while a later question waits', async () => {
  const note = 'ASK(decide): Purge? | ANSWER: Yes. | ASK(decide): When? | ANSWER:\n\nBut keep 2019.';
  const { text } = await new Project({ 'active.md': board(block('P1-A1', 'One', { note })) }).run(['list']);
  expect(text).toMatch(/Its text:\n +But keep 2019\.\n.*Only what is typed right after/);
});
