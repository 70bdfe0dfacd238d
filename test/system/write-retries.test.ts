// Writes that other programs get in the way of: git, virus scanners, and processes long dead.

import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { asWindows, before, POSIX, Project, pilot, preloading, repository } from '../support/project';

const TASKS = board(block('P1-A1', 'One'));
const open = () => new Project({ 'active.md': TASKS });
const refusal = (code) => `Object.assign(new Error('refused'), { code: '${code}', syscall: 'test' })`;

/** Code that makes an fs function fail on active.md, the first `times` times. */
const failing = (call, code, times) => `const real = fs.${call}; let left = ${times};
  fs.${call} = (...args) => { if (/active.md$/.test(args[${call === 'renameSync' ? 1 : 0}]) && left-- > 0) throw ${refusal(code)}; return real(...args); };`;

/** Leaves the claim of a killed writer, and returns its name. */
async function crash(project) {
  await project.start(['add', 'Killed'], { env: before('renameSync', "process.kill(process.pid, 'SIGKILL');") }).closed;
  return fs.readdirSync(project.path('.active.md.lock'))[0];
}

test.each([
  ['git clean has deleted the temporary file', 'renameSync', 'fs.rmSync(args[0]);'],
  ['git clean has deleted the whole lock', 'fsyncSync', "fs.rmSync('.active.md.lock', { recursive: true });"],
  ['a checkout is replacing the file', 'accessSync', `throw ${refusal('ENOENT')};`],
])('a write is redone where %s', async (_, call, code) => {
  const project = open();
  expect((await project.run(['add', 'Two'], { env: before(call, code) })).token).toBe('@@OK:ADDED:P1-A2@@');
  expect([(await project.tasks()).length, Object.keys(project.snapshot())]).toEqual([2, ['active.md']]);
});

test.runIf(POSIX)('a link into a folder that does not exist is not retried', async () => {
  const project = repository();
  fs.symlinkSync('gone/goal.md', project.path('INTENT.md'));
  await project.refuses(['init'], 'IO:ENOENT');
});

describe.each([
  ['openSync', 'EBUSY'],
  ['renameSync', 'EPERM'],
])('on Windows, a file that is held open at %s', (call, code) => {
  test('is tried again', async () => {
    expect((await open().run(['add', 'Two'], { env: asWindows(failing(call, code, 3)) })).token).toBe(
      '@@OK:ADDED:P1-A2@@',
    );
  });

  test('is then named as the cause', async () => {
    const { text } = await open().refuses(['add', 'Two'], `IO:${code}`, { env: asWindows(failing(call, code, 1e9)) });
    expect(text).toContain('Another program holds active.md open.');
  });
});

test('a Windows console gets characters, not bytes that it would read in its own code page', async () => {
  const terminal = `process.stdout.isTTY = true; process.stdout.write = (text) => fs.writeSync(1, typeof text + ' ' + text);`;
  const { text } = await repository().run(['switch', 'Café'], { env: asWindows(terminal) });
  expect(text).toBe('string Created project P1: Café');
});

test.runIf(POSIX)("a dead writer's claim that cannot be deleted is LOCKED, not an endless wait", async () => {
  const project = open();
  await crash(project);
  const env = preloading(`fs.rmSync = () => { throw ${refusal('ENOTEMPTY')}; };`);
  expect(await project.start(['add', 'Two'], { env }).done()).toMatchObject({
    token: '@@ERR:LOCKED@@',
    text: expect.stringContaining('cannot be deleted'),
  });
});

test.runIf(process.platform === 'linux')('a dead writer whose pid now belongs to another process is dead', async () => {
  const project = open();
  const claim = `.active.md.lock/${await crash(project)}`;
  fs.renameSync(project.path(claim), project.path(claim.replace(/\/\d+/, `/${process.pid}`)));
  expect(project.spawn(['add', 'Two']).token).toBe('@@OK:ADDED:P1-A2@@');
});

test.runIf(POSIX)('a program named git in the project is never run', async () => {
  // Windows looks in the working folder first. A PATH that starts with `.` does the same here.
  const project = pilot();
  fs.writeFileSync(project.path('git'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  expect((await project.run(['age'], { env: { PATH: `.:${project.env.PATH}` } })).token).toBe(
    '@@OK:AGE:STALE:3.2h:6c@@',
  );
});
