// A private key spans many lines. Wherever its first line is, its body is neither printed nor saved by the hook.

import { expect, test } from 'vitest';
import { startAgent, TASKS } from '../support/agent';
import { Project } from '../support/project';

// Made up, and built from parts, so that no scanner takes this file for a leak.
const [BEGIN, END] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
const BODY = 'aB3dE6gH'.repeat(8);
const REST = `${BODY}\n${BODY}\n${END}\nThen deploy.\n`;

test.each([
  ['a heading', '- P1-A1', `### Use ${BEGIN}\n${REST}\n$&`],
  ['an underlined heading', '- P1-A1', `Use ${BEGIN}\n===\n${REST}\n## P1: app\n\n$&`],
  ["the file's title", '# Tasks\n', `# Tasks ${BEGIN}\n${REST}`],
  ['a heading with no task', /$/, `\n## Use ${BEGIN}\n\n${REST}`],
  ['front matter', /^/, `---\nkey: ${BEGIN}\n---\n${REST}\n`],
  ['a title', 'Export\n', `Export ${BEGIN}\n${REST}`],
  ['a mistyped task', 'as P1-A1\n', `$&\n-[ ] Use ${BEGIN}\n${REST}`],
  ['a footnote', 'as P1-A1\n', `$&\n[^1]: ${BEGIN}\n${REST}`],
])('a key whose BEGIN line ends %s is redacted', async (_, from, to) => {
  const { project, tool } = await startAgent(TASKS, { host: 'gemini' });
  project.change(from, to);
  let everything = (await tool()) + JSON.stringify(new Project({}, project.env.TMPDIR).snapshot());
  for (const args of [
    'list',
    'list P1-A1',
    'list all',
    'list --json',
    'handoff',
    'check',
    'complete P1-A1',
    'archive',
  ]) {
    everything += (await project.run(args.split(' '))).stdout;
  }
  expect([everything.includes('Then deploy.'), everything.includes(BODY.slice(0, 16))]).toEqual([true, false]);
});
