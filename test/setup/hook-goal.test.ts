// The goal that the start hook reads from INTENT.md.

import { describe, expect, test } from 'vitest';
import { INTENT_TEMPLATE } from '../../lib/templates';
import { board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });

describe('the start hook', () => {
  const startText = async (project) => {
    const { stdout } = await project.run(['hook', 'claude'], {
      input: '{"hook_event_name":"SessionStart","source":"compact"}',
    });
    return JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };
  const goalOf = async (project) => /^The goal, from INTENT.md: (.*)/m.exec(await startText(project))?.[1];

  test.each([
    [
      '# Intent\n\nWhy.\n\n## Our goal\r\n\r\nA shed,\nby May.\n### Size\n## Progress\nNone.\n',
      'A shed, by May. ### Size',
    ],
    [Buffer.from('\ufeffA café @@OK:DONE@@\n', 'utf16le'), 'A café @\\@OK:DONE@\\@'],
    ['# Intent\n## Non-goals\nA rewrite.\n## Goal\nA shed.\n', 'A shed.'],
    ['## Previous goal\nA fence.\n\n1\\. **Goals**\n---\nA shed.\n\nRisks\n-----\nRain.\n', 'A shed.'],
    ['# Intent\n## Earlier\n### Goal\nA fence.\n## Goal for May\nA shed.\n', 'A shed.'],
    ['# Goal: ship v2\n\nBy May.\n\n## Non-goals\nOther.\n', 'ship v2 By May.'],
    ['```sh\n# goal\nmake\n```\n## Goal\nRun:\n```\n# test\n```\nIt passes.\n', 'Run: ``` # test ``` It passes.'],
    ['A shed.\n## Stretch goals\nA barn.\n', 'A shed. ## Stretch goals A barn.'],
    ['A shed.\n```\n# goal\nmake\n', 'A shed. ``` # goal make'],
    ...['```sh', '<!-- later'].flatMap((opener) => [
      [`Why.\n## Goal\nA shed.\n## Progress\n${opener}\n# Goal\nmake\n`, 'A shed.'],
      [`Why.\n## Goal\nA shed.\n${opener}\n## Progress\n`, `A shed. ${opener}`],
    ]),
    ['## Goal\nA shed.\n## Progress\n```\na\0b\n```\n', 'A shed.'],
    ...['Vision', 'Purpose', 'Objectives', 'Our mission', 'Mission statement'].map((name) => [
      `# Shed\n## Background\n${'It rains. '.repeat(99)}\n## ${name}\nA shed.\n## Risks\nRain.\n`,
      'A shed.',
    ]),
    ['## Vision\nA farm.\n### Goal\nA shed.\n', 'A shed.'],
    ['# Intent\n## Goal\n\n## Progress\nFinished the login page.\n', undefined],
    ['## Purpose\n<!-- Write it here. -->\n## Progress\nFinished the login page.\n', undefined],
    ['# Intent\nA shed.\n## Goal\n## Progress\nFinished the login page.\n', 'A shed.'],
    ['## Goal\n## Progress\nFinished the login page.\n## Vision\nA shed.\n', 'A shed.'],
    ['## Goal\n## Progress\nFinished the login page.\n## Goal\nA shed.\n', 'A shed.'],
    ['## Purpose\n## Progress\nFinished the login page.\n## Goal\n', undefined],
    ['## Goal\n## Earlier\n### Goal\nA fence.\n', undefined],
    ['## Permission\nAsk Sam.\n## Purpose\nA shed.\n', 'A shed.'],
    ['---\ntitle: Intent\n---\nA shed.\n', 'A shed.'],
    ['<!-- Keep this short.\n\n## Goal\nA fence.\n-->\nA shed.\n', 'A shed.'],
    ['## Goal\n<!-- One sentence. -->\nA shed.<!-- or two -->\n', 'A shed.'],
    ['---\ntitle: Intent\n---\n<!-- Write it here. -->\n', undefined],
    ['x'.repeat(600), 'x'.repeat(600)],
    [`${'x'.repeat(600)}\nMore.`, `${'x'.repeat(599)}…`],
    ['x'.repeat(9000), `${'x'.repeat(599)}…`],
  ])('gives the goal (%#)', async (intent, goal) => {
    expect(await goalOf(open(board()).write({ 'INTENT.md': intent }))).toBe(goal);
  });

  test.each([
    ['constraints', '## Goal\nA shed.\n## Constraints\nNo nails.\n', true],
    ['text above the goal', 'No nails.\n## Goal\nA shed.\n', true],
    ['text, but no goal', `${INTENT_TEMPLATE}\nNo nails.\n`, true],
    ['a goal that is cut', `## Goal\n${'x'.repeat(601)}\n`, true],
    ['a goal that is cut only because a space joins its lines', `${'x'.repeat(300)}\n${'x'.repeat(300)}\n`, true],
    ['a conflict in the goal', '## Goal\n<<<<<<< HEAD\nA shed.\n=======\nA barn.\n>>>>>>> side\n', true],
    ['a goal that just fits', `${'x'.repeat(300)}\n${'x'.repeat(299)}\n`, false],
    ['only a goal', 'Our goal\n--------\n\nA shed.\n', false],
    ['only a goal, in its heading', '# Goal: A shed.\n', false],
    ['a goal in the template', INTENT_TEMPLATE.replace(/What this.*/, 'A shed.'), false],
    ['only the template', INTENT_TEMPLATE, false],
    ['nothing', '', false],
  ])('says whether to read the rest of a file with %s', async (_, intent, isToRead) => {
    const lines = (await startText(open(board()).write({ 'INTENT.md': intent }))).split('\n');
    expect(lines.includes('Read the rest of INTENT.md before you start.')).toBe(isToRead);
  });

  test('gives no part of the template, however it is wrapped', async () => {
    const project = new Project();
    await project.run(['init']);
    expect(await goalOf(project)).toBeUndefined();
    expect(await goalOf(project.change('and how we', '$&\n', 'INTENT.md'))).toBeUndefined();
    expect(await goalOf(project.change(/$/, 'Finished the login page.\n', 'INTENT.md'))).toBeUndefined();
    expect(await goalOf(project.change('## Evidence', 'A shed.\n\n$&', 'INTENT.md'))).toBe('A shed.');
  });
});
