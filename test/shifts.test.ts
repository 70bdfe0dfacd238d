// Runs the scripts and settings of docs/shifts.md as they are written there, with a scripted agent.

import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOME, POSIX, Project, repository, until } from './support/project';

const page = readFileSync(join(HOME, 'docs/shifts.md'), 'utf8');
const blockWith = (text) => page.match(/(?<=^```\w+\n)[\s\S]*?(?=^```$)/gm).find((block) => block.includes(text));

const AGENT = `#!/bin/sh
printf '%s\\n' "$1" >> "$OUTSIDE/prompts"
task() { node .signal-task/bin/task.js "$@"; }
next=$(task list | sed -n 's/^Next: //p')
id=\${next%%:*}
case $next in
  *Renew*) task ask "$id" --urgent 'The card & the bank declined' ;;
  *Choose*) task ask "$id" 'Which one?' ;;
  *Hang*) sleep 600 & touch "$OUTSIDE/hanging"; wait ;;
  *Crash*) exit 124 ;;
  *Garble*) echo '<<<<<<< HEAD' >> active.md ;;
  *Tidy*) echo junk > junk.txt; git stash -u; git clean -fd; task complete "$id" finished ;;
  *Denied*) ;;
  *Unchanged*) task complete "$id" finished || true ;;
  *Sloppy*) echo more >> try.txt; task complete "$id" finished || true ;;
  *Stuck*) task note "$id" 'no luck'; echo 'No luck.' | tee -a INTENT.md NOW.md >> memory/INDEX.md ;;
  *Commit*) task note "$id" 'no luck'; git commit -qam 'No luck' ;;
  *Early*) [ -f early.txt ] && task complete "$id" finished || { echo soon > early.txt; git add early.txt; git commit -qm Early; } ;;
  *Slow*) echo more >> new.txt; [ $(wc -l < new.txt) -lt 4 ] || task complete "$id" finished ;;
  *Logger*) mkdir -p log; echo more >> log/log.go; [ $(wc -l < log/log.go) -lt 4 ] || task complete "$id" finished ;;
  *) task complete "$id" finished || true ;;
esac`;
const REVIEWER = '#!/bin/sh\ncat >> "$OUTSIDE/reviewed"\ncase $1 in *Sloppy*) echo "No tests." ;; *) echo PASS ;; esac';

async function shift(...titles) {
  const outside = new Project({
    'your-agent': AGENT,
    'second-model': REVIEWER,
    'send-push': '#!/bin/sh\necho "$1" >> "$OUTSIDE/pushes"',
  });
  outside.sh('chmod +x *');
  const project = repository({
    'package.json': blockWith('"signalTask"'),
    'shift.sh': blockWith('# shift.sh'),
    'review.sh': blockWith('# review.sh'),
    'notify.mjs': blockWith('// notify.mjs'),
    'NOW.md': 'Now',
    'memory/INDEX.md': 'Index',
  });
  Object.assign(project.env, { PATH: `${outside.dir}:${project.env.PATH}`, OUTSIDE: outside.dir });
  await project.run(['init']);
  await project.run(['add', '-'], { input: titles.join('\n') });
  project.commit({}, 5).work(1);
  const exitCode = (seconds = 600) => spawnSync('sh', ['shift.sh', 'night', seconds], project.options({})).status;
  return { project, outside, exitCode, log: () => project.sh('cat shift-log/*.md') };
}

// macOS has `timeout` only with GNU coreutils, which the manual asks for.
const hasTimeout = POSIX && spawnSync('timeout', ['--version']).status === 0;

describe.runIf(hasTimeout)('a shift', () => {
  test('works until only questions are left, pushes the urgent one, and logs the handoff', async () => {
    const { project, outside, log } = await shift('Write', 'Renew', 'Choose', 'Sloppy');
    project.sh('sh shift.sh night');
    const prompts = outside.read('prompts');
    expect(prompts.match(/This is the night shift/g).length).toBe(3 + 5);
    expect(prompts).toMatch(/INTENT.md last changed 5.0 hours and 1 commits ago.\n[\s\S]*STALE: NOW.md/);
    expect(outside.read('pushes')).toBe('P1-A2: The card & the bank declined\n');
    expect(log()).toMatch(
      /## night[\s\S]*P1-A1: Write\n {2}finished\nTo decide:\n- P1-A2[\s\S]*P1-A3[\s\S]*P1-A4.*\n.*No tests[\s\S]*@@OK:HANDOFF@@/,
    );
  });

  test.each([
    ['Write', 0, /Stopped: list gave @@OK:LIST:EMPTY@@[\s\S]*Next: nothing./],
    ['Choose', 0, /Stopped: list gave @@OK:LIST:WAITING@@[\s\S]*Which one/],
    ['Crash', 1, /Stopped: the agent exited with 124.[\s\S]*- P1-A1: Crash/],
    ['Garble', 1, /Stopped: list gave @@ERR:CONFLICT/],
  ])('with the task %s exits with %i, and logs why', async (title, code, logged) => {
    const { exitCode, log } = await shift(title);
    expect([exitCode(), log()]).toEqual([code, expect.stringMatching(logged)]);
  });

  test.each([
    ['before the first round', 0],
    ['in a round', 3],
  ])('says that the time is up where the deadline falls %s', async (_, seconds) => {
    const { outside, exitCode, log } = await shift('Hang');
    // This clock stands still until the agent has started, however slow the machine is.
    outside.write({ date: '#!/bin/sh\n[ "$1" = +%s ] && [ -f "$OUTSIDE/prompts" ] && echo 9 || echo 0' });
    outside.sh('chmod +x date');
    expect([exitCode(seconds), outside.has('prompts')]).toEqual([0, seconds > 0]);
    expect(log()).toMatch(/Stopped: the time is up.[\s\S]*- P1-A1: Hang/);
  });

  // A terminal sends Ctrl+C to the whole process group, and `kill` sends its signal to the script alone.
  test.each([
    ['SIGINT', 'group'],
    ['SIGHUP', 'group'],
    ['SIGTERM', 'script'],
  ])('on %s to the %s ends the agent and its children, and logs the handoff', async (signal, target) => {
    const { project, outside, log } = await shift('Hang');
    const child = spawn('sh', ['shift.sh', 'night', '170'], project.options({ detached: true }));
    // The agent and its children have the script's output open, so this waits for them too.
    const closed = new Promise((resolve) => child.on('close', resolve));
    await until(() => outside.has('hanging'));
    process.kill(target === 'group' ? -child.pid : child.pid, signal);
    expect(await closed).toBe(1);
    expect(log()).toMatch(/Stopped: it was interrupted.[\s\S]*- P1-A1: Hang.*\n@@OK:HANDOFF@@\n$/);
  });

  test('keeps its whole log where the agent stashes and cleans', async () => {
    const { exitCode, log } = await shift('Tidy');
    expect(exitCode()).toBe(0);
    expect(log()).toMatch(/## night[\s\S]*@@OK:CHECK@@[\s\S]*P1-A1: Tidy[\s\S]*@@OK:HANDOFF@@/);
  });

  test('shows the reviewer what the owner has typed below the task', async () => {
    const { project, outside, exitCode } = await shift('Write');
    project.change(/$/, '\nKeep it under a page.\n').commit();
    expect([exitCode(), outside.read('reviewed')]).toEqual([0, expect.stringContaining('Keep it under a page.')]);
  });

  test('goes on to a project where an answer has come, but not under TASK_PROJECT', async () => {
    const { project, log } = await shift('Write');
    await project.run(['note', 'P1-A1', 'ANSWER: yes']);
    await project.run(['switch', 'the other one']);
    project.sh('sh shift.sh night', { env: { TASK_PROJECT: 'the other one' } });
    expect(log()).toMatch(/Stopped: list gave @@OK:LIST:EMPTY@@.\nDone in the last 24 hours: nothing/);
    project.sh('sh shift.sh night');
    expect(log()).toMatch(/@@OK:SWITCH:default@@\nStopped.*\nDone in the last 24 hours:\n- P1-A1: Write/);
  });

  test.each([
    ['the host denies every command', 'Denied'],
    ['the agent only takes notes', 'Stuck'],
    ['the agent only commits its notes', 'Commit'],
  ])('stops after three rounds in which %s', async (_, title) => {
    const { outside, exitCode, log } = await shift(title);
    expect(exitCode()).toBe(1);
    expect(outside.read('prompts').match(/This is the night shift/g).length).toBe(3);
    expect(log()).toMatch(/Stopped: three rounds made no progress. The agent may be stuck[\s\S]*@@OK:HANDOFF@@/);
  });

  test('names verify as a possible cause where the agent submits the same failing work in each round', async () => {
    const { exitCode, log } = await shift('Unchanged Sloppy work');
    expect([exitCode(), log()]).toEqual([1, expect.stringMatching(/Stopped: three rounds.*verify may keep failing/)]);
  });

  test('goes on while the agent only writes a new file, which the reviewer then sees', async () => {
    const { project, outside, log } = await shift('Slow');
    project.sh('sh shift.sh night');
    expect(log()).toContain('P1-A1: Slow\n  finished');
    expect(outside.read('reviewed')).toContain('new.txt <==\nmore\n');
  });

  test("takes the project's own log/ as work, and hides only its own log from git", async () => {
    const { project, outside, exitCode } = await shift('Logger');
    expect([exitCode(), outside.read('reviewed')]).toEqual([0, expect.stringContaining('log/log.go <==\nmore\n')]);
    expect(project.git('ls-files', '--others', '--exclude-standard')).toBe('log/log.go\n');
  });

  test('shows the reviewer what an earlier round has committed for the task', async () => {
    const { project, outside } = await shift('Early');
    project.sh('sh shift.sh night');
    expect(outside.read('reviewed')).toContain('+soon\n');
  });

  test.each([
    ['echo usage limit reached; exit 1', 'usage limit reached'],
    ['echo usage limit reached >&2; exit 1', 'usage limit reached'],
    ['true', 'No review.'],
  ])('counts no round, and shows why, where the reviewer only does `%s`', async (script, message) => {
    const { project, outside } = await shift('Write');
    outside.write({ 'second-model': `#!/bin/sh\n${script}` });
    expect((await project.refuses(['complete', 'P1-A1'], 'CONFIG')).text).toContain(message);
  });

  test('does not start when check fails, and neither does a commit', async () => {
    const { project, outside, log } = await shift('Write');
    project.write({
      'NOW.md': `ghp_${'aB3'.repeat(12)}`,
      '.git/hooks/pre-commit': blockWith('# .git/hooks/pre-commit'),
    });
    expect(project.sh('chmod +x .git/hooks/pre-commit; sh shift.sh night || echo stopped')).toBe('stopped\n');
    expect([log().includes('@@ERR:CHECK@@'), outside.has('prompts')]).toEqual([true, false]);
    expect(project.tryGit('commit', '-am', 'leak')).toBe(false);
    expect(project.write({ 'NOW.md': 'Clean' }).tryGit('commit', '-am', 'clean')).toBe(true);
  });
});
