// Each case follows an error's cure to the letter, and sees that the error goes and that nothing is lost.

import { expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project, repository } from '../support/project';

const ONE = block('P1-A1', 'One');
const TWO = block('P1-A2', 'Two');

const cureOf = async (project) => {
  const { token, lines } = await project.run(['list']);
  expect(token).toMatch(/^@@ERR:/);
  return lines.at(-1);
};
const titlesOf = async (project) => (await project.tasks()).map(({ title }) => title);

test('an emptied active.md is restored from its newest version, which may be the staged one', async () => {
  const project = repository().commit({ 'active.md': board(ONE) });
  project.write({ 'active.md': board(ONE, TWO) }).git('add', 'active.md');
  expect(await cureOf(project.write({ 'active.md': '' }))).toBe(
    'Restore the newest version that has tasks: from an editor, from what is staged, or else from the last commit. Write `# Tasks` in it only to drop every task.',
  );
  project.git('checkout', '--', 'active.md');
  expect(await titlesOf(project)).toEqual(['One', 'Two']);
  expect(await titlesOf(project.write({ 'active.md': '# Tasks\n' }))).toEqual([]);
});

test.each([
  ['```', '```'],
  ['<!--', '-->'],
])('an unclosed %s is closed above the next task', async (opener, closer) => {
  const project = new Project({ 'active.md': board(`${ONE}\n${opener}\nits text\n\n`, TWO) });
  expect(await cureOf(project)).toBe('Close it where its text ends, above the next task.');
  expect(await titlesOf(project.change('its text', `$&\n${closer}`))).toEqual(['One', 'Two']);
});

test('UTF-16 text that was appended is converted', async () => {
  const typed = '- [ ] Typed\r\n';
  const project = new Project({ 'active.md': Buffer.concat([Buffer.from(board(ONE)), Buffer.from(typed, 'utf16le')]) });
  expect(await cureOf(project)).toMatch(/^Copy the file aside, and convert any UTF-16 text in it to UTF-8\./);
  expect(await titlesOf(project.write({ 'active.md': board(ONE) + typed }))).toEqual(['One', 'Typed']);
});

test('text that NUL bytes have replaced is copied back, and a newer task stays', async () => {
  const zeros = `${'\0'.repeat(ONE.length - 1)}\n`;
  const project = repository().commit({ 'active.md': board(ONE) });
  expect(await cureOf(project.write({ 'active.md': board(zeros, TWO) }))).toContain(
    'Where NUL bytes stand in place of text, copy that text back from git.',
  );
  expect(await titlesOf(project.change(zeros, ONE))).toEqual(['One', 'Two']);
});

test("a second Status may be the one that is meant, such as an owner's hold", async () => {
  const project = new Project({ 'active.md': board(`${ONE}  - Status: on hold\n`, TWO) });
  expect(await cureOf(project)).toContain("If both are this task's, keep the one that is meant.");
  expect(await project.change('  - Status: TODO\n', '').token('list')).toBe('@@OK:LIST:NEXT:P1-A2@@');
});

test('settings that are no object are made one, so the verify command stays', async () => {
  const project = new Project({ 'active.md': board(ONE), 'package.json': { signalTask: 'exit 1' } });
  const { lines } = await project.refuses(['complete', 'P1-A1'], 'CONFIG');
  expect(lines.at(-1)).toBe('Make it one, like {"verify": "npm test"}.');
  project.write({ 'package.json': { signalTask: { verify: 'exit 1' } } });
  expect(await project.token('complete', 'P1-A1')).toBe('@@ERR:VERIFY:P1-A1:1/5@@');
});
