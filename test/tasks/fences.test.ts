// A fence or comment hides tasks, so one that is left open must not go unnoticed.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const shown = async (project, ...args) => (await project.run(args)).lines;

describe('a fence or comment that is never closed', () => {
  test.each([
    ['```sh\nmake\n', '```sh\nmake test\n```\n'],
    ['<!-- later\n', '<!-- a remark -->\n'],
  ])('%j is warned of, where a later one ends it and a task lies between', async (unclosed, whole) => {
    const project = open(board(block('P1-A1', 'One'), unclosed, block('P1-A2', 'Two'), whole));
    const warning = expect.stringMatching(/^Warning: line 16: this fence or comment hides a task/);
    expect((await shown(project, 'complete', 'P1-A1')).slice(-2)).toEqual(['No task is ready.', warning]);
    expect(await shown(project, 'check')).toContainEqual(warning);
  });

  test.each(['  ```sh\n  make\n', '  - ```sh\n    make\n\nText.\n'])('%j ends with its list item', async (fence) => {
    const project = open(board(block('P1-A1', 'One') + fence, `${block('P1-A2', 'Two')}${fence}`));
    expect(await project.token('complete', 'P1-A1')).toBe('@@OK:COMPLETE:P1-A1@@');
    const { token, text } = await project.run(['list']);
    expect([token, text.includes('make'), text.includes('Warning')]).toEqual(['@@OK:LIST:NEXT:P1-A2@@', true, false]);
  });

  test('a comment ends at its first -->', async () => {
    expect(await open(board('<!-- a --> then <!-- b\n', block('P1-A1', 'One'))).token('list')).toContain('NEXT:P1-A1');
  });
});
