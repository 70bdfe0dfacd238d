// What `help COMMAND` says is true. Its wording is in the transcripts.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../lib/commands/table';
import { parseSettings } from '../../lib/system/settings';
import { block, board } from '../support/history.mjs';
import { HOME, mapInTurn, repository } from '../support/project';

const TASKS = board(block('P1-A1', 'One'), block('P1-A2', 'Two'));

test.each([...COMMANDS.keys()].filter((name) => name !== 'hook'))(
  'the example of %s succeeds, with a token that its help names',
  async (name) => {
    const project = repository().commit({ 'active.md': TASKS, 'sessions/monday.jsonl': '' });
    const { text } = await project.run(['help', name]);
    const [, example] = new RegExp(`^Example: (?:signal-task |npm run -s task:)${name}(?: --)?(.*)`, 'm').exec(text);
    const args = [...example.matchAll(/'(.*?)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const [, outcome] = /^@@(OK:\w+)/.exec(await project.token(name, ...args));
    expect(text).toMatch(new RegExp(`^Tokens: .*\\b${outcome}\\b`, 'm'));
    expect(text).not.toContain(COMMANDS.get(name).summary);
  },
);

async function allHelp() {
  const project = repository();
  return (await mapInTurn(COMMANDS.keys(), (name) => project.run(['help', name]))).map(({ text }) => text).join('\n');
}

test('it names every token of success, and no token that does not exist', async () => {
  const text = await allHelp();
  const signal = readFileSync(join(HOME, 'lib/signal.ts'), 'utf8');
  const declared = (type) => new RegExp(`type ${type} =[^;]*`).exec(signal)[0].match(/(?<=')\w+(?=')/g);
  expect(new Set([...text.match(/(?<=OK:)\w+/g), 'VERSION'])).toEqual(new Set(declared('Success')));
  expect(declared('Fault')).toEqual(expect.arrayContaining(text.match(/(?<=ERR:)\w+/g)));
});

test('it gives a valid example of every setting', async () => {
  const signalTask = JSON.parse(`{${(await allHelp()).match(/(?<=^ {2})"\w+": .*?(?= {2})/gm)}}`);
  expect(() => parseSettings({ signalTask })).not.toThrow();
  const { text } = await repository({ 'package.json': { signalTask: { unknown: 1 } } }).run(['list']);
  expect(Object.keys(signalTask).sort()).toEqual(/Use only (.*)\./.exec(text)[1].split(', ').sort());
});
