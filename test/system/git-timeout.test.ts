// Git's time limit. The clock is moved on by a file that a command leaves, so no test waits for it.

import { expect, onTestFinished, test, vi } from 'vitest';
import { runGit } from '../../lib/system/git';
import { block, board } from '../support/history.mjs';
import { pilot, repository } from '../support/project';

/** Markers in a fence make the program ask git as it first reads the file, before the user's command. */
const TASKS = `${board(block('P1-A1', 'One'))}\n\`\`\`\n<<<<<<< ours\n=======\n>>>>>>> theirs\n\`\`\`\n`;
const SLOW = 'echo done > ran';

function setClock(seconds) {
  const uptime = vi.spyOn(process, 'uptime').mockImplementation(seconds);
  onTestFinished(() => uptime.mockRestore());
}

function withSlowCommand(signalTask) {
  const project = pilot().write({ 'active.md': TASKS, 'package.json': { signalTask } }, 0);
  setClock(() => (project.has('ran') ? 3600 : 0));
  return project;
}

test('complete keeps its STALE line after a slow verify', async () => {
  const { text } = await withSlowCommand({ verify: SLOW }).run(['complete', 'P1-A1']);
  expect(text).toContain('STALE: INTENT.md last changed 3.2 hours and 6 commits ago.');
});

test('check does not blame git for a slow check', async () => {
  const quick = await pilot().write({ 'active.md': TASKS }, 0).run(['check']);
  const slow = await withSlowCommand({ checks: [SLOW] }).run(['check']);
  expect([slow.token, slow.text]).toEqual(['@@OK:CHECK@@', quick.text]);
});

test('calls in turn add up, calls side by side count once, and the time between is free', async () => {
  const { dir } = repository();
  const session = { seconds: 1000, answers: new Map() };
  let clock = 0;
  setClock(() => clock);
  const taking = async (seconds, ...flags) => {
    const calls = flags.map((flag) => runGit(session, dir, 'rev-parse', flag));
    clock += seconds;
    await Promise.all(calls);
  };
  await taking(3, '--git-dir', '--show-toplevel');
  clock += 100;
  await taking(4, '--show-prefix');
  expect(session.spent).toBe(7000);
});
