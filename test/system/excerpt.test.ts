// The fixtures are real output of each tool. Most have one first failure, `adds two numbers`, and much that follows it.

import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { excerptOf } from '../../lib/system/excerpt';
import { HOME } from '../support/project';

const FOLDER = `${HOME}/test/fixtures/verify-output`;
const LEFT_OUT = '… (some output is left out)';

// biome-ignore format: one line to a case
const CASES = [
  // The fixture, then its summary, and what the excerpt must show of the first failure: its name and its reason.
  ['ava', '✘ [fail]: adds two numbers', /adds two numbers\n\n {2}test.js:2\n[\s\S]*- 2\n {2}\+ 3/],
  ['ava-truthy', '✘ [fail]: adds two numbers', /adds two numbers\n\n {2}test.js:2\n[\s\S]*Value is not `true`/],
  ['cargo', "thread 'adds_two_numbers'", /adds_two_numbers.*\n.*\n {2}left: 2\n right: 3/],
  ['eslint', "1:1  error    'total' is not defined", /a\.js\n.*'total' is not defined/],
  ['gcc', 'a.c:1:10: fatal error: missing.h', /fatal error: missing.h: No such file or directory\n.*#include/],
  ['go', '--- FAIL: TestAddsTwoNumbers', /got 2, want 3\n--- FAIL: TestAddsTwoNumbers/],
  ['jest', '✕ adds two numbers', /● adds two numbers\n[\s\S]*Expected: 3\n +Received: 2/],
  ['jest-console', '● adds two numbers', /● adds two numbers\n[\s\S]*- {3}3,\n +\+ {3}2,/],
  ['mocha', 'AssertionError [ERR_ASSERTION]: Expected values', /adds two numbers:\n[\s\S]*2 !== 3/],
  ['mocha-logs', 'AssertionError [ERR_ASSERTION]: Expected values', /adds two numbers:\n[\s\S]*2 !== 3/],
  ['node-24-todo-spec', '✖ adds two numbers', /✖ adds two numbers.*\n.*2 == 3/],
  ['node-spec', '✖ adds two numbers', /✖ adds two numbers.*\n.*2 == 3/],
  ['node-tap', 'not ok 1 - adds two numbers', /not ok 1 - adds two numbers[\s\S]*error: '2 == 3'/],
  ['node-todo-spec', '✖ adds two numbers', /✖ adds two numbers.*\n.*2 == 3/],
  ['node-todo-tap', 'not ok 8 - adds two numbers', /not ok 8 - adds two numbers[\s\S]*error: '2 == 3'/],
  ['playwright', '✘   1 sum.spec.js:2:1 › adds two numbers', /adds two numbers[\s\S]*Expected: 3\n +Received: 2/],
  ['prettier', '[error] a.js: SyntaxError', /a\.js: SyntaxError: Unexpected token.*\n.*const = 1/],
  ['pytest', 'E       assert (1 + 1) == 3', /test_adds_two_numbers[\s\S]*E {7}assert \(1 \+ 1\) == 3/],
  ['tsc-pretty', 'a.ts:1:14 - error TS2322', /a\.ts:1:14 - error TS2322: Type 'string' is not assignable/],
  ['unittest', 'FAIL: test_adds_two_numbers', /FAIL: test_adds_two_numbers[\s\S]*AssertionError: 2 != 3/],
  ['vitest', '× adds two numbers', /adds two numbers\n.*expected 2 to be 3/],
];

test('every fixture has a case', () => {
  expect(CASES.map(([name]) => `${name}.txt`).sort()).toEqual(readdirSync(FOLDER).sort());
});

test.each(CASES)('%s, alone and among passing tests', (name, summary, failure) => {
  const output = readFileSync(`${FOLDER}/${name}.txt`, 'utf8');
  const passing = 'ok 9 - reports FAILED jobs and Error: timeout\n'.repeat(5000);
  for (const text of [output, `${passing}${output}${passing}the end\n`]) {
    const excerpt = excerptOf(text);
    expect(excerpt.summary.slice(0, summary.length)).toBe(summary);
    expect(excerpt.lines.join('\n')).toMatch(failure);
    expect(excerpt.lines.filter((line) => line !== LEFT_OUT).length).toBeLessThanOrEqual(40);
    if (text !== output) expect(excerpt.lines.at(-1)).toBe('the end');
  }
});

test.each([
  ["src/a.ts(1,7): error TS2322: Type 'string' is not assignable"],
  ['a.c:1:5: error: expected an expression'],
  ['error[E0308]: mismatched types'],
  ['java.lang.IllegalStateException: closed'],
  ['TypeError: total is not a function'],
])('%j is a reason', (line) => {
  expect(excerptOf(`FAIL example\n${line}\nthe end`).summary).toBe(line);
});

test("npm's own error is the summary where nothing else gives a reason", () => {
  expect(excerptOf('npm error Missing script: "test"\nnpm error\n').summary).toBe('npm error Missing script: "test"');
});

const numbers = (count) => Array.from({ length: count }, (_, i) => `${i + 1}\n`).join('');

test.each([
  ['no output', '', { lines: [], summary: undefined, whole: undefined }],
  ['40 lines', numbers(40), { summary: undefined, whole: undefined }],
  ['41 lines', numbers(41), { lines: [LEFT_OUT, ...numbers(41).split('\n').slice(1, -1)], whole: numbers(41) }],
  ['one long line', 'x'.repeat(500), { lines: [`${'x'.repeat(399)}…`], whole: `${'x'.repeat(500)}\n` }],
])('%s', (_, output, excerpt) => {
  expect(excerptOf(output)).toMatchObject(excerpt);
});

test.each([
  ['a passing test has logged an error', `Error: no network\n${numbers(50)}not ok 2 - adds\n${numbers(50)}`],
  ['the runner ends with an error of its own', `not ok 2 - adds\n${numbers(80)}Error: Command failed\n`],
])('the failing test is shown where %s', (_, output) => {
  expect(excerptOf(output)).toMatchObject({
    lines: expect.arrayContaining(['not ok 2 - adds']),
    summary: 'not ok 2 - adds',
  });
});

test.each([
  ['inside it', `token: ghp_\x1b[01;31m\x1b[Ka1B2\x1b[m\x1b[K${'a1B2'.repeat(8)}`, 'token: [a GitHub token]'],
  ['as all that sets it apart', `token\x1b[1mghp_${'a1B2'.repeat(9)}\x1b(B\x1b[m`, 'token[a GitHub token]'],
])('a key is hidden with a colour code %s', (_, output, line) => {
  expect(excerptOf(output).lines).toEqual([line]);
});
