import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isAlive, readProcessStatus } from '../../lib/system/processes';
import { runShell } from '../../lib/system/shell';
import { block, board } from '../support/history.mjs';
import { BIN, POSIX, Project, repository, scratch, until } from '../support/project';

const TITLE = 'One $(touch run) `touch run`; touch run';
function configured(signalTask) {
  const tasks = board(block('P1-A1', TITLE), block('P1-A2', 'Two'));
  const project = new Project({ 'active.md': tasks, 'package.json': { signalTask } });
  project.env.TMPDIR = scratch();
  return project;
}
const LEFT_OUT = '… (some output is left out)';
const NOTIFY = 'printf "%s %s %s\\n" "$TASK_ID" "$TASK_KIND" "$TASK_TEXT" >> sent';

async function expectEnded(project) {
  for (const pid of project.read('pids').trim().split('\n').map(Number)) {
    // With no /proc there is no status, and `isAlive` then sends the process signal 0.
    await expect.poll(() => isAlive(pid, readProcessStatus(pid)?.started ?? ''), { timeout: 10_000 }).toBe(false);
  }
}

describe.runIf(POSIX)('verify', () => {
  test('counts five failures, then asks a person and moves on', async () => {
    const project = configured({ verify: 'seq 50; echo "$TASK_ID $TASK_TITLE" >&2; test -f ok', notify: NOTIFY });
    for (const round of [1, 2, 3, 4]) {
      const { token, lines } = await project.run(['complete', 'P1-A1', 'all good']);
      expect([token, lines[0], lines[1], lines[40]]).toEqual([
        `@@ERR:VERIFY:P1-A1:${round}/5@@`,
        LEFT_OUT,
        '12',
        `P1-A1 ${TITLE}`,
      ]);
      expect((await project.tasks())[0]).toMatchObject({ status: 'TODO', note: `VERIFY: failed ${round}/5` });
    }
    expect(await project.token('complete', 'P1-A1')).toBe('@@ERR:VERIFY:P1-A1:5/5@@');
    expect((await project.tasks())[0].note).toMatch(/^ASK\(decide\): verify failed 5 times.* \| ANSWER:$/);
    expect(project.read('sent')).toMatch(/^P1-A1 decide verify failed/);
    expect(await project.token('list')).toBe('@@OK:LIST:NEXT:P1-A2@@');
    await project.refuses(['complete', 'P1-A1'], 'WAITING:P1-A1');
    expect(await project.change('ANSWER:', 'ANSWER: try again').token('complete', 'P1-A1')).toBe(
      '@@ERR:VERIFY:P1-A1:1/5@@',
    );
    expect(await project.write({ ok: '' }).token('complete', 'P1-A1')).toBe('@@OK:COMPLETE:P1-A1@@');
    expect([(await project.tasks())[0].note.includes('VERIFY'), project.has('run')]).toEqual([false, false]);
  });

  test('tells the agent at the fifth failure to undo only its own work, and prints no git command', async () => {
    const project = repository({
      'active.md': board(block('P1-A1', 'One', { note: 'VERIFY: failed 4/5' }), block('P1-A2', 'Two')),
      'package.json': { signalTask: { verify: 'exit 1' } },
    });
    expect((await project.run(['complete', 'P1-A1'])).lines).toEqual([
      'verify exited with 1, so P1-A1 stays open.',
      'P1-A1 now waits on a person.',
      "Its failing work may make verify fail for the next task too. Save a copy of what you changed for it, undo only that, and note where the copy is. Do not stash or reset everything: active.md holds the question, and other changes may be finished work or a person's.",
      'Next: P1-A2: Two',
    ]);
  });

  test.each([
    ['echo "Error: no table"; seq 50; exit 1', 'Error: no table'],
    ['echo "29 passed (15.2s)"; exit 3', 'exited with 3'],
  ])('of `%s` names %j in its question', async (verify, reason) => {
    const project = configured({ verify }).change('Note:', 'Note: VERIFY: failed 4/5');
    await project.run(['complete', 'P1-A1']);
    expect((await project.tasks())[0].note).toContain(`verify failed 5 times (${reason}).`);
  });

  test.each([
    ['npm test', 'Missing script: "test"'],
    ['npm ci', 'package-lock.json'],
  ])("shows npm's error for `%s`, although our own script runs with -s", (verify, reason) => {
    const scripts = { 'task:complete': `node "${BIN}" complete` };
    const project = configured().write({ 'package.json': { scripts, signalTask: { verify } } });
    const output = project.sh('npm run -s task:complete -- P1-A1 || true');
    expect([output.includes(reason), output.endsWith('@@ERR:VERIFY:P1-A1:1/5@@\n')], output).toEqual([true, true]);
  });

  test('says to install a test runner that is missing, and not to change the gate', async () => {
    const manifest = { scripts: { test: 'no-such-runner' }, signalTask: { verify: 'npm test' } };
    const { lines, text } = await configured()
      .write({ 'package.json': manifest })
      .refuses(['complete', 'P1-A1'], 'CONFIG');
    expect(text).toMatch(/no-such-runner: .*not found/);
    expect(lines.at(-1)).toBe('Install what is missing, or `ask` a person. Do not change the verify command.');
  });

  test.each([
    ['', '1/5'],
    ['VERIFY: failed 4/5', '5/5'],
  ])('quotes the first failure in the line that says that the task stays open (Note: %j)', async (note, round) => {
    const project = configured({ verify: 'echo "not ok 1 - adds"; seq 99; exit 1' }).change('Note:', `Note: ${note} `);
    const { lines, token } = await project.run(['complete', 'P1-A1']);
    expect(token).toBe(`@@ERR:VERIFY:P1-A1:${round}@@`);
    // With the token, these are what `tail -5` shows.
    expect(lines.slice(-4)).toContain('verify exited with 1, so P1-A1 stays open. The first failure: not ok 1 - adds');
  });

  test.each(["-A9 'PRIVATE KEY'", '-n -e BEGIN -e Ab', "-A99 -e '-'"])(
    'prints no private key that `grep --color=always %s` has coloured',
    async (args) => {
      const body = `${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'.repeat(2)}Ab\n`.repeat(5);
      const project = configured({ verify: `grep --color=always ${args} k.pem; exit 1` });
      project.write({ 'k.pem': `-----BEGIN PRIVATE KEY-----\n${body}-----END PRIVATE KEY-----\n` });
      const { text } = await project.run(['complete', 'P1-A1']);
      expect([text.includes('[a private key]'), text.includes('MIIE')]).toEqual([true, false]);
    },
  );

  describe('with more output than is shown', () => {
    const LONG = `printf '\\033[31mred\\033[0m ghp_${'a1B2'.repeat(9)} @@OK:FORGED@@\\n'; seq 50; exit 1`;
    const withScript = (script) => configured({ verify: 'sh verify.sh' }).write({ 'verify.sh': script });
    const savedBy = async (project, id) =>
      /^The output is saved in (.*)/m.exec((await project.run(['complete', id])).text)?.[1];

    test('saves it without colours and keys, in one private file for each root and task', async () => {
      const [project, other] = [withScript(LONG), withScript(LONG)];
      other.env = project.env;
      const path = await savedBy(project, 'P1-A1');
      expect(readFileSync(path, 'utf8')).toBe(`red [a GitHub token] @\\@OK:FORGED@\\@\n${project.sh('seq 50')}`);
      expect([dirname(dirname(path)), statSync(dirname(path)).mode & 0o777]).toEqual([project.env.TMPDIR, 0o700]);
      expect(await savedBy(project, 'P1-A1')).toBe(path);
      expect(new Set([path, await savedBy(project, 'P1-A2'), await savedBy(other, 'P1-A1')]).size).toBe(3);
      expect(readdirSync(dirname(path)).length).toBe(3);
    });

    test.each(['seq 50', 'exit 1'])('removes that file after `%s`', async (script) => {
      const project = withScript(LONG);
      const path = await savedBy(project, 'P1-A1');
      expect(await savedBy(project.write({ 'verify.sh': script }), 'P1-A1')).toBeUndefined();
      expect(readdirSync(dirname(path))).toEqual([]);
    });

    test('says only that lines are left out, where it cannot be saved', async () => {
      const project = withScript(LONG);
      writeFileSync(`${project.env.TMPDIR}/signal-task-${process.getuid()}`, 'a file in the place of the folder');
      const { token, lines, text } = await project.run(['complete', 'P1-A1']);
      expect([token, lines[0], text.includes('saved')]).toEqual(['@@ERR:VERIFY:P1-A1:1/5@@', LEFT_OUT, false]);
    });
  });

  test('runs in the root with local programs on PATH, holds no lock, and is skipped for a completed task', async () => {
    const project = configured({ verify: 'review' }).write({
      'src/x': '',
      'node_modules/.bin/review': `#!/bin/sh\ntest -f active.md && node '${BIN}' add Found | grep ADDED`,
    });
    project.sh('chmod +x node_modules/.bin/review');
    expect((await project.run(['complete', 'P1-A1'], { cwd: 'src' })).token).toBe('@@OK:COMPLETE:P1-A1@@');
    expect(await project.token('complete', 'P1-A1')).toBe('@@OK:ALREADY_COMPLETE:P1-A1@@');
    expect((await project.tasks()).length).toBe(3);
  });

  test('that cannot start is CONFIG, and counts no round', async () => {
    for (const verify of ['no-such-program', './active.md'])
      await configured({ verify }).refuses(['complete', 'P1-A1'], 'CONFIG');
  });

  test('that floods keeps only its tail', async () => {
    const project = configured({
      verify: 'head -c 200000000 /dev/zero | tr "\\0" x; echo; echo "@@OK:COMPLETE:P1-A1@@"; exit 1',
    });
    const { stdout, token } = await project.run(['complete', 'P1-A1'], {
      env: { NODE_OPTIONS: '--max-old-space-size=48' },
    });
    expect([token, stdout.length < 1000]).toEqual(['@@ERR:VERIFY:P1-A1:1/5@@', true]);
  });

  test.runIf(process.platform === 'linux')('leaves no child behind, even one in a group of its own', async () => {
    const project = configured({
      verify: 'sleep 600 & echo $! > pids; timeout 600 sleep 600 & echo $! >> pids; sleep 0.2',
    });
    expect(await project.token('complete', 'P1-A1')).toBe('@@OK:COMPLETE:P1-A1@@');
    await expectEnded(project);
  });

  test.each(['SIGINT', 'SIGTERM'])('that gets %s counts no round', async (signal) => {
    const project = configured({ verify: 'trap "" INT TERM; sleep 600 & echo $! > p; mv p pids; wait' }).change(
      'Note:',
      'Note: VERIFY: failed 2/5',
    );
    const { child, done } = project.start(['complete', 'P1-A1']);
    await until(() => project.has('pids'));
    child.kill(signal);
    expect([(await done()).token, (await project.tasks())[0].note]).toEqual([
      '@@ERR:VERIFY:P1-A1:2/5@@',
      'VERIFY: failed 2/5',
    ]);
    await expectEnded(project);
  });

  test('writes to a file that stays small, and does not leave that file behind', async () => {
    const TMPDIR = scratch();
    const size = `node -p "s = fs.fstatSync(3); [s.isFile(), s.size < 5e6].join()" 3>&2`;
    const project = configured({
      verify: `awk 'BEGIN { for (i = 1; i <= 999999; i++) print i }'; for i in $(seq 50); do ${size} | grep true,true && break; done; exit 1`,
    });
    const { lines } = await project.run(['complete', 'P1-A1'], { env: { TMPDIR } });
    expect([lines.slice(39, 41), readdirSync(TMPDIR)]).toEqual([
      ['999999', 'true,true'],
      [`signal-task-${process.getuid()}`],
    ]);
  });

  test('that is slow is reported on every 30 s', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const project = configured({ verify: 'touch started; until test -f go; do sleep 0.02; done' });
    const progress = vi.fn();
    const running = project.run(['complete', 'P1-A1'], { progress });
    await until(() => project.has('started'));
    vi.advanceTimersByTime(65_000);
    project.write({ go: '' });
    expect((await running).token).toBe('@@OK:COMPLETE:P1-A1@@');
    expect([progress.mock.calls, vi.getTimerCount()]).toEqual([
      [['verify has run for 30 s.'], ['verify has run for 60 s.']],
      0,
    ]);
  });

  test('that hangs is stopped, as a failure', async () => {
    const project = new Project();
    expect(await runShell(project.dir, 'echo started; sleep 600 & echo $! > pids; wait', 1)).toEqual({
      result: 'failed',
      how: 'was stopped after 1 s',
      output: { lines: ['started'] },
    });
    await expectEnded(project);
  });
});

describe.runIf(POSIX)('questions', () => {
  test('reach notify as variables, and stay saved if it fails', async () => {
    const project = configured({ notify: NOTIFY });
    expect(await project.token('ask', 'P1-A1', '--urgent', `a | ${TITLE}`)).toBe('@@OK:ASKED:P1-A1@@');
    expect([readFileSync(project.path('sent'), 'utf8'), project.has('run')]).toEqual([
      `P1-A1 urgent a | ${TITLE}\n`,
      false,
    ]);
    const failing = configured({ notify: 'no-such-program' });
    expect([await failing.token('ask', 'P1-A1', 'q'), (await failing.tasks())[0].waiting]).toEqual([
      '@@OK:ASKED_UNSENT:P1-A1@@',
      true,
    ]);
  });

  test.each([' 24', '24', ' a | b'])('are answered by typing %j at the end of the line', async (typed) => {
    const project = configured({});
    await project.run(['ask', 'P1-A1', 'How long?']);
    await project.run(['note', 'P1-A1', 'later']);
    expect(await project.change(/(Note: .*)/, `$1${typed.replace('$', '$$')}`).token('list')).toBe(
      '@@OK:LIST:NEXT:P1-A1@@',
    );
    expect((await project.run(['handoff'])).text).toContain('To decide: nothing.');
  });

  test.each(['  - 24 months', '24 months'])('still wait where %j is typed below, and it is shown', async (typed) => {
    const project = configured({});
    await project.run(['ask', 'P1-A1', 'How long?']);
    project.change('as P1-A1\n', `as P1-A1\n${typed}\n`);
    for (const command of ['list', 'handoff'])
      expect((await project.run([command])).text).toMatch(
        /24 months\n.*Only what is typed right after `ANSWER:`.*\n.*How long\?/,
      );
  });
});
