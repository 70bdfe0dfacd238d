// A change is the agent's own only if its tool call proves that.

import { describe, expect, test } from 'vitest';
import { below, blockOf, inNote, newGoal, notice, overtaken, startAgent, TASKS } from '../support/agent';
import { block } from '../support/history.mjs';
import { BIN, POSIX, Project } from '../support/project';

const WITH_STEPS = TASKS.replace('as P1-A1\n', '$&  - [ ] buy paint\n  - [ ] sand it\n');
const [ONE, TWO] = ['P1-A1', 'P1-A2'].map((id) => blockOf(id).exec(WITH_STEPS)[0]);
const NEXT_TWO = 'Next: P1-A2: Two';
const patch = (...lines) => ['*** Begin Patch', '*** Update File: active.md', ...lines, '*** End Patch\n'].join('\n');

describe('nothing comes back', () => {
  test.each(['claude', 'codex', 'gemini', 'cursor'])("from the agent's commands in %s", async (host) => {
    const text = TASKS.replace(...below('P1-A1', 'Some text.')).replace('- P1-A1', 'Now:\n\n$&');
    const { commands } = await startAgent(text, { host });
    const calls = [
      ['note', 'P1-A1', "it's a | b, in C:\\new — 整理 🚀"],
      ['note', 'P1-A1', 'again'],
      ['note', 'P1-A1', 'again'],
      ['add', 'Four'],
      ['add', '--top', 'Zero'],
      ['add', '--top', 'Three'],
      ['ask', 'P1-A3', '--urgent', 'Why?'],
      ['note', 'P1-A3', 'ANSWER: because'],
      ...[3, 5, 1].map((number) => ['complete', `P1-A${number}`, 'done']),
      ['archive'],
      ['switch', 'other, new'],
      ['add', 'First'],
      ['switch', 'app'],
    ];
    // `list` shows the next task, which a notice would otherwise print.
    for (const args of calls) expect(await commands(args, ['list']), args.join(' ')).toBe('');
  });

  test('from several commands in one call', async () => {
    const { commands } = await startAgent(`${TASKS}\n- [ ] Typed\n`);
    const calls = ['note P1-A1 x; note P1-A1 y', 'complete P1-A1; complete P1-A2; archive', 'add New; ask P1-A3 Why?'];
    for (const call of calls) expect(await commands(...call.split('; ').map((line) => line.split(' '))), call).toBe('');
  });

  test.runIf(POSIX)("from the gate's entries", async () => {
    const signalTask = { verify: 'echo "Error: a | b"; test -f ok' };
    const { project, command } = await startAgent(TASKS, { project: new Project({ 'package.json': { signalTask } }) });
    for (const id of [1, 1, 1, 1, 1, 2]) expect(await command('complete', `P1-A${id}`)).toBe('');
    project.write({ ok: '' });
    expect(await command('complete', 'P1-A2', 'fixed')).toBe('');
    expect((await project.tasks()).map(({ status, waiting }) => [status, waiting]).slice(0, 2)).toEqual([
      ['TODO', true],
      ['COMPLETED', false],
    ]);
  });

  test('from ask, on a task whose earlier answer goes on below its note', async () => {
    const answered = inNote('P1-A1', 'ASK(decide): Which? | ANSWER: the first\n\nBut keep 2019.');
    const { command } = await startAgent(TASKS.replace(...answered));
    expect(await command('ask', 'P1-A1', 'Which table?')).toBe('');
  });

  test.each([
    ['ticks a step', '[ ] buy', '[x] buy'],
    ['ticks two steps', '[ ] buy paint\n  - [ ] sand', '[x] buy paint\n  - [x] sand'],
    ['deletes a step', '  - [ ] sand it\n', ''],
    ['swaps two steps', 'buy paint\n  - [ ] sand it', 'sand it\n  - [ ] buy paint'],
    ['rewords its task', 'Export', 'Export as CSV'],
    ['types a task at the top', '- P1-A1', '- [ ] Urgent\n\n- P1-A1'],
    ['types text under a heading', '- P1-A1', 'Never push.\n\n- P1-A1'],
    ['types text under no task', 'as P1-A3\n', 'as P1-A3\n\n## Rules\nNever push.\n'],
  ])('when the agent %s with its edit tool', async (_, from, to) => {
    const { edit, tool } = await startAgent(WITH_STEPS);
    expect([await edit(from, to), await tool()]).toEqual(['', '']);
  });

  test.each([
    ['cancels its task', 'Status: TODO', 'Status: dropped - too dear', []],
    ['strikes its task through', 'P1-A1: Export', 'P1-A1: ~~Export~~', []],
    ['holds its task', 'TODO', 'on hold', []],
    ['deletes its task', ONE, '', []],
    ['moves another task up', ONE + TWO, TWO + ONE, [overtaken('P1-A1')]],
  ])('but the next task, when the agent %s with its edit tool', async (_, from, to, lines) => {
    const { edit, tool } = await startAgent(WITH_STEPS);
    expect([await edit(from, to), await tool()]).toEqual([notice(...lines, NEXT_TWO), '']);
  });

  test.each([
    [{ file_path: 'active.md', old_string: ONE.trimEnd(), new_string: '' }],
    [{ path: 'active.md', old_str: ONE.trimEnd(), new_str: '' }],
  ])(
    'but the next task, when the agent deletes its task, whether or not its tool also removes the line end (%#)',
    async (tool_input) => {
      for (const lineEnd of ['', '\n']) {
        const { project, tool } = await startAgent(WITH_STEPS);
        project.change(ONE.trimEnd() + lineEnd, '');
        expect(await tool({ tool_input })).toBe(notice(NEXT_TWO));
      }
    },
  );

  test('but the next task, when the agent lifts a hold, or rewrites the goal', async () => {
    const project = new Project({ 'INTENT.md': '## Goal\nA shed.\n' });
    const { edit } = await startAgent(TASKS.replace('TODO', 'on hold'), { project });
    expect(await edit('on hold', 'TODO')).toBe(notice(overtaken('P1-A2'), 'Next: P1-A1: Export'));
    expect(await edit('A shed.', 'A barn,\nby May.', 'INTENT.md')).toBe('');
  });

  test.each([
    [{ file_path: 'active.md', old_string: 'Export', new_string: 'Pay $& and $1' }],
    [{ path: './active.md', old_str: 'Export', new_str: 'Pay $& and $1' }],
    [patch('@@', '-- P1-A1: Export', '+- P1-A1: Pay $& and $1')],
    [{ command: patch('@@ ## P1: app', '-- P1-A1: Export', '+- P1-A1: Pay $& and $1', '   - Status: TODO') }],
  ])('from the edit %j, with either line end', async (tool_input) => {
    for (const text of [TASKS, TASKS.replaceAll('\n', '\r\n'), TASKS.trimEnd()]) {
      const { project, tool } = await startAgent(text);
      project.change('Export', () => 'Pay $& and $1');
      expect(await tool({ tool_input })).toBe('');
    }
  });

  test('but the next task, from a patch of both files, whose hunks are each searched for below the one before', async () => {
    const { project, tool } = await startAgent(TASKS, { project: new Project({ 'INTENT.md': 'A shed.\n' }) });
    const hold = ['-  - Status: TODO', '+  - Status: on hold'];
    const ofActive = [
      '@@',
      ...hold,
      '@@ - P1-A3: Three',
      ...hold,
      '@@',
      '+## Rules',
      '+Never push.',
      '*** End of File',
    ];
    const command = patch(...ofActive, '*** Update File: INTENT.md', '@@', '-A shed.', '+A barn.');
    project.change(/((?:Export|Three)\n.*)TODO/g, '$1on hold').change(/$/, '## Rules\nNever push.\n');
    project.write({ 'INTENT.md': 'A barn.\n' });
    expect(await tool({ tool_input: { command } })).toBe(notice(NEXT_TWO));
  });

  test.each(['replace_all', 'allow_multiple'])('from an edit with %s', async (flag) => {
    const { project, tool } = await startAgent();
    project.change(/TODO/g, 'on hold');
    const tool_input = { file_path: 'active.md', old_string: 'TODO', new_string: 'on hold', [flag]: true };
    expect(await tool({ tool_input })).toBe('');
  });

  test('from an edit beside a key, although the saved text has none', async () => {
    const line = `Use ghp_${'a1B2'.repeat(9)} here.`;
    const { edit } = await startAgent(TASKS.replace(...below('P1-A1', line)));
    expect(await edit(line, `${line}\nThen revoke it.`)).toBe('');
  });

  test.runIf(POSIX)('from an edit of the file to which active.md links', async () => {
    const project = new Project();
    project.sh('ln -s tasks.md active.md');
    const { edit } = await startAgent(TASKS, { project });
    expect(await edit('Export', 'Import', 'tasks.md')).toBe('');
  });

  test
    .runIf(POSIX)
    .each([
      ["npm run -s task:note -- P1-A1 'a; b && c' 2>&1 | tail -n 1"],
      ['npm run -s task:note -- p1-a1 "say \\"hi\\"" && echo noted'],
      ['ID=P1-A1; npm run -s task:note -- "$ID" tried a retry'],
      ["npm run -s task:ask -- --urgent P1-A1 \\\n  'Which\none?'"],
      ["npm run -s task:note -- P1-A1 - <<'END'\nit's\nslow\nEND"],
      ["printf '%s' 'it is slow' | npm run -s task:note -- P1-A1 -"],
      ["npm run -s task:note -- P1-A1 'see #4' # for later"],
      ["npm run task:complete -s -- P1-A1 'all good' 1>&1"],
      ["npm run task:note --silent -- \\\n  P1-A1 'ran npm test -- foo, and --urgent too'"],
      [`sh -c "npm run -s task:complete -- P1-A1 'it works'"`],
    ])('from %s', async (line) => {
    const scripts = Object.fromEntries(
      ['note', 'ask', 'complete'].map((name) => [`task:${name}`, `node "${BIN}" ${name}`]),
    );
    const { project, shell } = await startAgent(TASKS, { project: new Project({ 'package.json': { scripts } }) });
    const output = project.sh(line);
    expect([project.read() === TASKS, await shell(line, output)]).toEqual([false, '']);
  });
});

describe("the agent's own edit comes back once", () => {
  const HEARD = 'active.md has changed.\nThe title of P1-A1 is now:\n  Import';

  test.each([
    [{ file_path: 'active.md', content: TASKS.replace('Export', 'Import') }],
    [{ command: 'sed -i s/Export/Import/ active.md' }],
    [{ file: 'active.md', find: 'Export', replace: 'Import' }],
  ])('after %j, which proves nothing', async (tool_input) => {
    const { project, tool } = await startAgent();
    project.change('Export', 'Import');
    expect([await tool({ tool_input }), await tool()]).toEqual([HEARD, '']);
  });

  test('where someone else has edited the same file, but not the other one', async () => {
    const { project, edit } = await startAgent(TASKS, { project: new Project({ 'INTENT.md': 'A shed.' }) });
    project.change('Three', 'Drei');
    expect(await edit('Export', 'Import')).toBe(HEARD);
    project.change('shed', 'barn', 'INTENT.md');
    expect(await edit('Import', 'Report')).toBe(newGoal('A barn.'));
  });
});

describe('what someone else has typed is not swallowed', () => {
  test.each([
    ['docker stop web', inNote('P1-A1', 'stop')],
    ['git add active.md', inNote('P1-A1', 'stop')],
    ['git add active.md', below('P1-A1', '!!!')],
    ['git add active.md && git commit -m "P1-A1 done"', ['TODO', 'done']],
    ['git add active.md && git commit -m "P1-A1: Export"', [blockOf('P1-A1'), '']],
    ["npm run -s task:add -- 'stop the server'", below('P1-A1', 'stop')],
    ['sed -i s/nonstop/x/ active.md', inNote('P1-A1', 'stop')],
    ['docker stop web; npm run -s task:list', inNote('P1-A1', 'stop')],
    ['docker stop web; cat active.md', inNote('P1-A1', 'stop')],
    ["git add active.md && git commit -m 'stop the loop; see active.md'", inNote('P1-A1', 'stop')],
    ["grep -nE 'Status: (TODO|cancelled)' active.md", ['TODO', 'cancelled']],
    ["npm run -s task:add -- 'Let users skip this step'", inNote('P1-A1', 'skip this')],
    ["npm run -s task:note -- P1-A2 'stop'", inNote('P1-A1', 'stop')],
    ["awk '/TODO|on hold/' active.md", ['TODO', 'on hold']],
    ['for s in TODO cancelled; do grep -c $s active.md; done', ['TODO', 'cancelled']],
    [`echo "npm run -s task:note -- P1-A1 'stop'"`, inNote('P1-A1', 'stop')],
  ])('by `%s`, for the edit %j', async (line, edit) => {
    const { project, shell } = await startAgent();
    project.change(...edit);
    expect(await shell(line)).toMatch(/^active.md has changed\.\n.*P1-A1/);
  });

  const HOLD = { old_string: 'Status: TODO', new_string: 'Status: on hold' };
  test.each([
    ['a search', { tool_input: { pattern: 'Status: (TODO|on hold)', paths: 'active.md' } }],
    ['a write of another file', { tool_input: { file_path: 'plan.md', content: 'active.md: Status: on hold' } }],
    ["Cursor's edit", { tool_input: { file_path: 'active.md', content: TASKS.replace('TODO', 'on hold') } }],
    ['the same edit of another active.md', { tool_input: { file_path: 'old/active.md', ...HOLD } }],
    [
      'the same edit, which fails',
      { hook_event_name: 'PostToolUseFailure', tool_input: { path: 'active.md', ...HOLD } },
    ],
  ])('by %s', async (_, event) => {
    const { project, tool } = await startAgent();
    project.change('TODO', 'on hold');
    expect(await tool(event)).toContain('P1-A1 is held');
  });

  test('by a failed edit that quotes a deleted task', async () => {
    const { project, tool } = await startAgent(WITH_STEPS);
    project.change(ONE, '');
    const tool_input = { path: 'active.md', old_str: ONE, new_str: ONE.replace('Export', 'Import') };
    expect(await tool({ hook_event_name: 'PostToolUseFailure', tool_input })).toContain('P1-A1 is no longer in');
  });

  test('by an edit that makes the file readable again', async () => {
    const { project, tool, edit } = await startAgent();
    project.change(...below('P1-A1', 'stop\n```'));
    expect([await tool(), await edit('```', '')]).toEqual(['', expect.stringMatching(/ {2}stop$/)]);
  });

  test('by an edit above a private key with no end', async () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${'MIIEvQ'.repeat(10)}\n\n`;
    const { project, edit } = await startAgent(TASKS.replace('- P1-A1', `${key}$&`));
    project.change('TODO', 'on hold');
    expect(await edit('# Tasks', '# Plan')).toContain('P1-A1 is held');
  });

  test('by add of a title that exists, which moves nothing', async () => {
    const { project, command } = await startAgent(WITH_STEPS);
    project.change(ONE + TWO, TWO + ONE);
    expect(await command('add', 'Two')).toContain('Next: P1-A2: Two');
    project.change('- P1-A2', '### Do not start\n\n$&');
    expect(await command('add', 'Two')).toContain('P1-A2 is now under Do not start.');
  });

  test.each(['npm run -s task:list; cat log.md', "grep -A3 'task:complete' log.md"])(
    'by a token that `%s` prints',
    async (line) => {
      const { project, shell } = await startAgent();
      project.change('TODO', 'done');
      expect(await shell(line, '@@OK:COMPLETE:P1-A1@@')).toContain('P1-A1 is marked as');
    },
  );

  test('by the words of another command in the call that notes', async () => {
    const { project, shell } = await startAgent();
    const { stdout } = await project.change(...inNote('P1-A1', 'stop')).run(['note', 'P1-A1', 'ok']);
    expect(await shell("docker stop web; npm run -s task:note -- P1-A1 'ok'", stdout)).toMatch(/P1-A1:\n {2}stop$/);
  });

  test('by the text of a complete that has failed', async () => {
    const project = new Project({ 'package.json': { signalTask: { verify: 'exit 1' } } });
    const { command } = await startAgent(TASKS, { project });
    project.change(...inNote('P1-A1', 'stop'));
    expect(await command('complete', 'P1-A1', 'stop')).toMatch(/P1-A1:\n {2}stop$/);
  });

  test('by a note with the words of an entry that was deleted', async () => {
    const { project, command } = await startAgent(TASKS.replace(...inNote('P1-A1', 'never push')));
    project.change('never push', '');
    expect(await command('note', 'P1-A1', 'will push')).toMatch(/in the Note of P1-A1:\n {2}\w+ push$/);
  });

  test("by the agent's note on a task whose hold is lifted, which puts that task first", async () => {
    const { project, command } = await startAgent(TASKS.replace('TODO', 'on hold'));
    project.change('on hold', 'TODO');
    expect(await command('note', 'P1-A1', 'looked at it')).toContain('P1-A2 is no longer next');
  });

  test("by the agent's note on a task that a typed question takes out of the queue", async () => {
    const { project, command } = await startAgent();
    project.change(...inNote('P1-A1', 'ASK(decide): Red? | ANSWER:'));
    expect(await command('note', 'P1-A1', 'progress')).toMatch(/Red\?[\s\S]*\nNext: P1-A2: Two$/);
  });

  test("by the call's description, or by its output", async () => {
    const { project, tool } = await startAgent();
    project.change(...inNote('P1-A1', 'stop'));
    const tool_input = { command: 'cat active.md', description: 'See whether to stop' };
    expect(await tool({ tool_input, tool_response: project.read() })).toMatch(/ {2}stop$/);
  });

  test.each([
    ['', 'do NOT touch the prod db', '  do NOT touch the prod db'],
    ['', 'stop', '  stop'],
    ['tried a retry', 'do NOT touch the prod db', '  … do NOT touch the prod db'],
  ])("by the agent's own note, where the Note had %j and %j is typed", async (earlier, typed, quote) => {
    const { project, command } = await startAgent();
    if (earlier) await command('note', 'P1-A1', earlier);
    project.change(...inNote('P1-A1', typed));
    expect(await command('note', 'P1-A1', 'will stop the server')).toBe(
      `active.md has changed.\nNew in the Note of P1-A1:\n${quote}`,
    );
  });

  test("by the agent's first note on that task", async () => {
    const { project, command } = await startAgent();
    project.change(...inNote('P1-A3', 'CSV'));
    expect(await command('note', 'P1-A3', 'started')).toMatch(/Note of P1-A3:\n {2}CSV$/);
  });

  test("by the agent's edit of another task with the same words", async () => {
    const { project, edit } = await startAgent();
    project.change('TODO', 'cancelled');
    expect(await edit('Three\n  - Status: TODO', 'Three\n  - Status: cancelled')).toContain('P1-A1 is cancelled');
  });

  test.each([
    ['cancelled - too dear', 'COMPLETED (was cancelled) - too dear'],
    ['TODO (as CSV)', 'COMPLETED (as CSV)'],
    ['done', 'COMPLETED'],
  ])('by complete, where the Status has just become %j', async (status, shown) => {
    const { project, command } = await startAgent();
    project.change('TODO', status);
    expect(await command('complete', 'P1-A1')).toContain(`Its Status is:\n  ${shown}\n`);
  });

  test('by complete, where another task is put first later in the same call', async () => {
    const { project, commands } = await startAgent();
    const putFirst = () => project.change('- P1-A1', `${block('P1-A9', 'Urgent')}\n$&`);
    expect(await commands(['complete', 'P1-A1'], putFirst)).toBe('active.md has changed.\nNext: P1-A9: Urgent');
  });
});
