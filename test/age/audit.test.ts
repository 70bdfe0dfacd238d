import { expect, test } from 'vitest';
import { hoursAgo, Project, repository } from '../support/project';

const said = (hours, text) =>
  JSON.stringify({ timestamp: hoursAgo(hours).toISOString(), message: { content: `tick\n${text}` } });
const sentence = (hours, commits, file = 'INTENT.md') =>
  `${file} last changed ${hours} hours and ${commits} commits ago.`;

// Hours ago:  12      11  10  9.5   9.2     9    8.5       8   6  5.8   2     1
//             change  w   w   w     change  w    sessions  w   w  w     both  w
// Gaps: 12 → 9.5 is 2.5 h, 9.2 → 5.8 is 3.4 h, 2 → 1 is 1.0 h. Stale work: at 10, 9.5, 6 and 5.8.
// Work commits: 8 marked w and the 3 changes.
function history() {
  const project = repository()
    .commit({ 'INTENT.md': '1' }, 12)
    .work(11, 10, 9.5)
    .commit({ 'INTENT.md': '2' }, 9.2)
    .work(9);
  return project
    .commit({ 'sessions/note.txt': '' }, 8.5)
    .work(8, 6, 5.8)
    .commit({ 'INTENT.md': '3', code: '' }, 2)
    .work(1);
}

const TRANSCRIPT = [
  said(11, sentence('1.0', 1)), // not stale
  `{"broken ${sentence('2.4', 2)}`,
  said(9.6, sentence('2.4', 2)), // stale, followed 24 minutes later
  said(6, sentence('2.4', 2)), // the same sentence again
  'null',
  said(5.9, `STALE: ${sentence('3.3', 3)}`), // stale, not followed
  said(5.9, sentence('3.4', 3, 'docs/INTENT.md')), // another file
  said(4, sentence('5.2', 4)), // no work within half an hour
  JSON.stringify({ text: sentence('9.9', 9) }), // no time
];

test('gaps, stale work and followed cues, as worked out by hand', async () => {
  const project = history().write({ 'sessions/a.jsonl': TRANSCRIPT.join('\r\n') });
  expect((await project.run(['audit'])).stdout).toBe(`Longest gaps of INTENT.md:
   3.4h #################### from 2026-12-01T02:48:00Z, 4 commits
   2.5h ###############      from 2026-12-01T00:00:00Z, 3 commits
   1.0h ######               from 2026-12-01T10:00:00Z, 1 commits
4 of 11 work commits were made while it was stale (2 hours or more).
1 of 2 stale cues were followed, in 1 transcripts.
@@OK:AUDIT:3.4h:1/2@@
`);
});

test('named transcripts replace the default, and may be far larger than memory allows', async () => {
  const filler = `${said(7, 'x'.repeat(1_000_000))}\n`.repeat(100);
  const project = history().write({ 'sessions/a.jsonl': TRANSCRIPT.join('\n'), 'b.log': filler + TRANSCRIPT[2] });
  expect((await project.run(['audit', 'b.log'], { env: { NODE_OPTIONS: '--max-old-space-size=32' } })).token).toBe(
    '@@OK:AUDIT:3.4h:1/1@@',
  );
  expect(await project.token('audit', 'missing.jsonl')).toBe('@@ERR:IO:ENOENT@@');
});

test('a cue is stale from the limit on', async () => {
  const project = history().write({
    'below.log': said(9.6, sentence('1.9', 2)),
    'at.log': said(9.6, sentence('2.0', 2)),
  });
  expect(await project.token('audit', 'below.log')).toBe('@@OK:AUDIT:3.4h:0/0@@');
  expect(await project.token('audit', 'at.log')).toBe('@@OK:AUDIT:3.4h:1/1@@');
});

test('it needs a history', async () => {
  await new Project({ 'INTENT.md': 'x', 'active.md': '# Tasks' }).refuses(['audit'], 'NO_GIT');
  await repository({ 'INTENT.md': 'x' }).refuses(['audit'], 'NO_GIT');
  await repository().work(1).refuses(['audit'], 'NO_INTENT');
});

test('a cue does not keep its long line in memory', async () => {
  const lines = Array.from({ length: 300 }, (_, i) => said(9.6, `${'x'.repeat(200_000)} ${sentence('2.4', i)}`));
  const project = history().write({ 'sessions/a.jsonl': lines.join('\n') });
  const { token } = await project.run(['audit'], { env: { NODE_OPTIONS: '--max-old-space-size=32' } });
  expect(token).toBe('@@OK:AUDIT:3.4h:300/300@@');
});
