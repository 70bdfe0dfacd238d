// Real processes against one file: crowds, crashes, editors and a system that refuses.

import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { block, board, boardWith } from '../support/history.mjs';
import { BIN, before, HOME, POSIX, Project, preloading, repository, scratch, until } from '../support/project';

const TASKS = board(block('P1-A1', 'One'), block('P1-A2', 'Two', { status: 'COMPLETED' }));
const KILL = "process.kill(process.pid, 'SIGKILL');";
const titles = async (project) => (await project.tasks()).map(({ title }) => title);
const isRoot = process.getuid?.() === 0;

async function crowd(project, size) {
  const results = await Promise.all(
    Array.from({ length: size }, (_, i) => project.start(['add', `Writer ${i}`]).done()),
  );
  const ids = new Map((await project.tasks()).map(({ id, title }) => [title, id]));
  expect(results.map(({ token }) => token)).toEqual(results.map((_, i) => `@@OK:ADDED:${ids.get(`Writer ${i}`)}@@`));
  expect(new Set(ids.values()).size).toBe(ids.size);
  expect(Object.keys(project.snapshot())).toEqual(['active.md']);
  return ids.size;
}

/** A writer that has its temporary file written, and waits there until `resume` is called. */
async function stalled(project) {
  const signals = scratch();
  const [reached, resume] = ['reached', 'resume'].map((name) => join(signals, name));
  const wait = `fs.writeFileSync(${JSON.stringify(reached)}, '');
    while (!fs.existsSync(${JSON.stringify(resume)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);`;
  const writer = project.start(['add', 'Stalled'], { env: before('fsyncSync', wait) });
  await until(() => fs.existsSync(reached));
  return { ...writer, resume: () => fs.writeFileSync(resume, '') };
}

test('60 simultaneous writers all succeed, from no file at all', async () => {
  expect(await crowd(repository(), 60)).toBe(60);
});

describe.runIf(POSIX)('after kill -9', () => {
  const POINTS = [
    ['mkdirSync', 2],
    ['mkdirSync', 3],
    ['writeSync', 1],
    ['fsyncSync', 1],
    ['renameSync', 1],
    ['fsyncSync', 2],
    ['rmdirSync', 1],
    ['rmdirSync', 3],
  ];
  test.each(POINTS)(
    'before %s %i the file is whole, git stages no litter, and a crowd clears it',
    async (call, nth) => {
      const project = repository().commit({ 'active.md': TASKS });
      expect((await project.start(['add', 'Killed'], { env: before(call, KILL, nth) }).closed).status).toBe(null);
      const saved = await titles(project);
      expect([
        ['One', 'Two'],
        ['One', 'Two', 'Killed'],
      ]).toContainEqual(saved);
      expect(project.sh('git add -A; git ls-files')).toBe('active.md\n');
      expect(await crowd(project, 8)).toBe(saved.length + 8);
    },
  );

  test.runIf(process.platform === 'linux')('a holder that nobody has reaped yet counts as dead', async () => {
    const project = new Project({ 'active.md': TASKS });
    (await stalled(project)).child.kill('SIGKILL');
    expect(project.spawn(['add', 'Next']).token).toBe('@@OK:ADDED:P1-A3@@');
  });

  test('the next write clears the lock behind a symlinked archive.md', async () => {
    const project = new Project({ 'active.md': TASKS, 'notes/log.md': '' });
    fs.symlinkSync('notes/log.md', project.path('archive.md'));
    await project.start(['archive'], { env: before('renameSync', KILL) }).closed;
    expect(project.has('notes/.log.md.lock')).toBe(true);
    await project.run(['add', 'x']);
    expect(fs.readdirSync(project.path('notes'))).toEqual(['log.md']);
  });

  test('between the two writes of archive, a block is in both files, and is then logged once', async () => {
    const project = new Project({ 'active.md': TASKS });
    await project.start(['archive'], { env: before('renameSync', KILL, 2) }).closed;
    expect([project.read(), project.read('archive.md')]).toEqual([TASKS, expect.stringContaining('P1-A2: Two')]);
    await project.run(['note', 'P1-A1', 'x']);
    expect(Object.keys(project.snapshot()).sort()).toEqual(['active.md', 'archive.md']);
    expect(await project.token('archive')).toBe('@@OK:ARCHIVED:1@@');
    expect([await titles(project), project.read('archive.md').match(/Two/g)]).toEqual([['One'], ['Two']]);
    expect(Object.keys(project.snapshot()).sort()).toEqual(['active.md', 'archive.md']);
  });
});

test('a live holder keeps its lock, and list goes on without it', async () => {
  const project = new Project({ 'active.md': `${TASKS}\n- [ ] Typed\n` });
  const holder = await stalled(project);
  expect((await project.run(['list'])).text).toMatch(/Not ready: \(no id\).*Typed\n.*holds the lock/);
  expect((await project.refuses(['add', 'Waiter'], 'LOCKED')).text).toContain(`Process ${holder.child.pid}`);
  holder.resume();
  expect((await holder.done()).token).toBe('@@OK:ADDED:P1-A4@@');
});

test("a claim from another machine is taken over, and its owner's write is then redone, not lost", async () => {
  const project = new Project({ 'active.md': TASKS });
  const holder = await stalled(project);
  const [claim] = fs.readdirSync(project.path('.active.md.lock'));
  fs.renameSync(project.path(`.active.md.lock/${claim}`), project.path('.active.md.lock/1-1-elsewhere-1'));
  expect(await project.token('add', 'Here')).toBe('@@OK:ADDED:P1-A3@@');
  holder.resume();
  expect((await holder.done()).token).toBe('@@OK:ADDED:P1-A4@@');
  expect(await titles(project)).toEqual(['One', 'Two', 'Here', 'Stalled']);
});

describe('an editor', () => {
  test('that saves between our read and our last check loses nothing', async () => {
    const project = new Project({ 'active.md': TASKS });
    const writer = await stalled(project);
    project.change(': One', ': Uno');
    writer.resume();
    await writer.done();
    expect(await titles(project)).toEqual(['Uno', 'Two', 'Stalled']);
  });

  test('that truncates and then writes is waited for', async () => {
    const project = new Project({ 'active.md': '' });
    const env = before('readFileSync', `fs.writeFileSync('active.md', ${JSON.stringify(TASKS)});`, 8);
    expect((await project.run(['add', 'Three'], { env })).token).toBe('@@OK:ADDED:P1-A3@@');
    expect(await titles(project)).toEqual(['One', 'Two', 'Three']);
  });

  test('that writes in two parts is waited for until both are there', async () => {
    const project = new Project({ 'active.md': '' });
    // The editor writes one part during each of the reader's first two pauses.
    const parts = [TASKS.slice(0, TASKS.indexOf('- P1-A1')), TASKS.slice(TASKS.indexOf('- P1-A1'))];
    const env = preloading(`const parts = ${JSON.stringify(parts)};
      Atomics.wait = () => fs.appendFileSync('active.md', parts.shift() ?? '');`);
    expect((await project.run(['list'], { env })).token).toBe('@@OK:LIST:NEXT:P1-A1@@');
  });

  test('that moves the file away and then writes it is waited for', async () => {
    const project = new Project({ 'active.md': TASKS });
    const writer = await stalled(project);
    fs.rmSync(project.path('active.md'));
    writer.resume();
    setTimeout(() => project.write({ 'active.md': TASKS }), 200);
    await writer.done();
    expect(await titles(project)).toEqual(['One', 'Two', 'Stalled']);
  });

  test("that leaves the file empty is refused only if HEAD's copy has tasks", async () => {
    const project = repository().commit({ 'active.md': TASKS }).write({ 'active.md': '' });
    for (const args of [['add', 'x'], ['list']]) await project.refuses(args, 'FILE:1');
    expect(await project.commit().token('add', 'x')).toBe('@@OK:ADDED:P1-A1@@');
  });
});

describe.runIf(POSIX)('the file', () => {
  test('keeps its mode, its owner and its symlink', async () => {
    const project = new Project({ 'notes/tasks.md': TASKS });
    const target = project.path('notes/tasks.md');
    fs.symlinkSync('notes/tasks.md', project.path('active.md'));
    if (isRoot) fs.chownSync(target, 4321, 4322);
    fs.chmodSync(target, 0o666);
    const { mode, uid, gid } = fs.statSync(target);
    await project.run(['add', 'Three']);
    expect(fs.statSync(target)).toMatchObject({ mode, uid, gid });
    expect([fs.readlinkSync(project.path('active.md')), project.read('notes/tasks.md')]).toEqual([
      'notes/tasks.md',
      expect.stringContaining('Three'),
    ]);
  });

  test.each([
    ['folder', '.', 0o555],
    ['file', 'active.md', 0o444],
  ])('is unchanged where the %s is read-only', async (_, name, mode) => {
    // Root may write anywhere, so root's Node becomes nobody once it has started. Nobody may be unable to read the
    // checkout, so it runs a copy of the program. Node itself is not copied: Homebrew's and conda's need their libraries.
    const [project, copy] = [new Project({ 'active.md': `${TASKS}\n- [ ] Typed\n` }), scratch()];
    for (const part of ['bin', 'dist', 'package.json'])
      fs.cpSync(join(HOME, part), join(copy, part), { recursive: true });
    for (const path of [copy, project.dir, project.path('active.md')]) fs.chmodSync(path, 0o777);
    fs.chmodSync(project.path(name), mode);
    const options = {
      bin: join(copy, 'bin/task.js'),
      env: isRoot ? preloading('process.setgroups([]); process.setgid(65534); process.setuid(65534);') : {},
    };
    await project.refuses(['add', 'x'], 'IO:EACCES', options);
    await project.refuses(['check'], 'CHECK', options);
    expect((await project.run(['list'], options)).text).toMatch(/\(no id\).*Typed\n.*EACCES/);
    fs.chmodSync(project.dir, 0o777);
  });

  const canMount = spawnSync('unshare', ['-m', 'mount', '-t', 'tmpfs', 'none', HOME]).status === 0;
  test.runIf(canMount)('is unchanged on a full disk, and so is the archive', () => {
    const project = new Project({ 'tasks.md': boardWith(400).replace('TODO', 'COMPLETED'), 'disk/.keep': '' });
    const script = `mount -t tmpfs -o size=64k none disk; cd disk; cp ../tasks.md active.md
      for args in 'add x' archive; do '${process.execPath}' '${BIN}' $args | tail -n 1; done; cmp active.md ../tasks.md; ls -A`;
    expect(project.write({ script }).sh('unshare -m sh -e script')).toBe(
      '@@ERR:IO:ENOSPC@@\n@@ERR:IO:ENOSPC@@\nactive.md\n',
    );
  });
});

describe('standard output', () => {
  test('that is read slowly gets everything', async () => {
    const project = new Project({ 'active.md': boardWith(20_000) });
    const { child, done } = project.start(['list', 'all']);
    child.stdout.pause();
    setTimeout(() => child.stdout.resume(), 1000);
    expect((await done()).lines.length).toBe(20_001);
  });

  test('that does not block gets everything too', async () => {
    // Node makes a pipe non-blocking once `process.stdout` is touched, as a parent that shares it may have done.
    const project = new Project({ 'active.md': boardWith(20_000) });
    const { child, done } = project.start(['list', 'all'], { env: preloading('process.stdout;') });
    child.stdout.pause().once('readable', () => setTimeout(() => child.stdout.resume(), 200));
    expect((await done()).lines.length).toBe(20_001);
  });

  test('that is closed crashes nothing', async () => {
    const { child, closed } = new Project({ 'active.md': boardWith(20_000) }).start(['list', 'all']);
    child.stdout.destroy();
    expect(await closed).toMatchObject({ status: 0, stderr: '' });
  });
});

test("a deleted file is refused while HEAD's copy has tasks", async () => {
  const project = repository().commit({ 'active.md': TASKS });
  fs.rmSync(project.path('active.md'));
  expect((await project.refuses(['add', 'x'], 'FILE:1')).text).toContain('missing');
  expect((await project.refuses(['check'], 'CHECK')).text).toContain('Restore the newest version');
  expect(await project.commit().token('add', 'x')).toBe('@@OK:ADDED:P1-A1@@');
});
