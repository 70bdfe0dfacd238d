// Each case follows a warning's advice to the letter, on the lines that the warning names, and sees the warning go.

import { expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

/** Each gives a step that edits the named lines. */
const onLines = (edit) => (project, numbers) => {
  const lines = project.read().split('\n');
  project.write({ 'active.md': lines.map((line, i) => (numbers.includes(i + 1) ? edit(line) : line)).join('\n') });
};
const moveToSection = (edit) => (project, numbers) => {
  const moved = numbers.map((number) => edit(project.read().split('\n')[number - 1]));
  onLines(() => '')(project, numbers);
  project.write({ 'active.md': `${project.read()}\n## P1: app\n\n${moved.join('\n')}\n` });
};

/** The words of the advice, and what a person then does. */
const INDENT = ['for text, indent it', onLines((line) => `  ${line}`)];
const FENCE = ['for text, put it between two lines of ```', onLines((line) => `\`\`\`\n${line}\n\`\`\``)];
const RETYPE = ['type `- [ ] title` under a heading like `## P1: name`', moveToSection(() => '- [ ] Buy paint')];
const GIVE_TITLE = [
  'put `- title` above it, and indent it, under a heading like `## P1: name`',
  moveToSection((line) => `- Buy paint\n  ${line}`),
];
const CLOSE = ['close it above the task', onLines((line) => `${line}\n${line === '<!--' ? '-->' : '```'}`)];
const TICK = ['tick it if it is done', onLines((line) => line.replace('[ ]', '[x]'))];
const UNINDENT = ['or else unindent it', onLines((line) => line.trim())];
const LIFT = ['changes its Status', onLines((line) => line.replace('on hold', 'TODO').replace('[~]', '[ ]'))];
const MERGE = ['run `merge`', (project) => project.run(['merge'])];
const SWITCH = ['run `switch`', (project) => project.run(['switch', 'app'])];
const DELETE_COPY = ['delete that copy', (project) => project.change(DONE, '')];

const OLD = '## Work\n\n- [x] Old\n';
const ONE = block('P1-A1', 'One');
const DONE = block('P1-A1', 'One', { status: 'COMPLETED' });

const CASES = [
  [`## Notes\n\n- Use tabs.\n\n${OLD}`, INDENT, RETYPE],
  [`## Notes\n\n1. Use tabs.\n   - Not spaces.\n2. Be brief.\n\n${OLD}`, INDENT],
  [`## Notes\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n${OLD}`, INDENT],
  [`${OLD}\n## Notes\n\n• Use tabs.\n\n> - Be brief.\n\nTODO later\n`, INDENT, RETYPE],
  ['# Plan\n\n## Our house rules\n\n- Use tabs.\n', INDENT, RETYPE],
  [`${board(ONE)}\n- Buy paint\n`, INDENT, RETYPE],
  [`-[ ] Buy paint\n\n${OLD}`, FENCE, RETYPE],
  [`  P1-A7: see the tracker\n\n- Use tabs.\n\n${OLD}`, FENCE, RETYPE],
  [`${board(ONE)}\n## Other\n\n- [ ] Buy paint\n`, FENCE, RETYPE],
  ['# Plan\n\n## Fix the login\n', FENCE, RETYPE],
  [`${OLD}\n## P1-A7 was dropped\n`, FENCE, RETYPE],
  [`**Status:** pending\n\n${board(ONE)}`, FENCE, GIVE_TITLE],
  ['- [ ] a\n- [ ] b\n- Status: pending\n', FENCE, GIVE_TITLE],
  [`${board(ONE)}\n\`\`\`sh\n- [ ] Two\n\`\`\`js\ncode\n\`\`\`\n`, CLOSE],
  [`${board(ONE)}\n<!--\n- [ ] Two\n<!-- later -->\n`, CLOSE],
  [board(`${DONE}  - [ ] a step\n`), TICK, UNINDENT],
  [board(block('P1-A1', 'One', { status: 'on hold' })), LIFT],
  ['- [~] One\n', LIFT],
  [board(ONE, ONE), MERGE],
  [board(ONE, block('P1-A1', 'Other', { added: '2026-11-01T00:00:00Z' })), MERGE],
  [board(DONE, ONE), MERGE, DELETE_COPY],
  [board(ONE).replace('project: app', 'project: web'), SWITCH],
];

const warningsOf = async (project) => (await project.run(['list'])).lines.filter((line) => line.startsWith('Warning'));

function namedLines(warning) {
  const ranges = /lines? ([\d, -]+):/.exec(warning)[1].split(', ');
  return ranges.flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

test.each(CASES.flatMap(([text, ...cures]) => cures.map((cure) => [text, ...cure])))(
  'in %j, the advice %j works',
  async (text, advice, follow) => {
    const project = new Project({ 'active.md': text });
    const warnings = await warningsOf(project);
    expect(warnings).toEqual([expect.stringContaining(advice)]);
    await follow(project, namedLines(warnings[0]));
    expect(await warningsOf(project)).toEqual([]);
  },
);
