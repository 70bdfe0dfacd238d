// What counts as an edit of a task. The hook and the merge share this answer.

import { expect, test } from 'vitest';
import { contentOf, findEdits } from '../../lib/tasks/edits';
import { splitLines } from '../../lib/tasks/lines';
import { parseTaskFile } from '../../lib/tasks/read/parse';
import { block } from '../support/history.mjs';

function editsBetween(...texts) {
  const [before, after] = texts.map((text) => parseTaskFile(splitLines(text)));
  return findEdits(contentOf(before, before.tasks[0]), contentOf(after, after.tasks[0]));
}
const withText = (text) => `${block('P1-A1', 'Export')}\n${text}\n`;
const withNote = (note) => block('P1-A1', 'Export', { note });

test.each([
  ['Keep *all* logs.', 'Keep _all_ logs.'],
  ['Keep all\nof the logs.', 'Keep all of\r\nthe   logs.'],
  ['* one\n* two', '- one\n\n- two'],
  ['1) one\n1) two', '1. one\n2. two'],
  ['> Keep all of the logs.', '> Keep all\n> of the logs.'],
  ['|a|b|\n|---|---|\n|1|2|', '| a   | b   |\n| ----- | ----- |\n| 1   | 2   |'],
  ['|a|b|\n|-|:-:|', '| a   |  b  |\n| --- | :---: |'],
  ['*Run*:\n~~~sh\nmake\n~~~', '_Run_:\n```sh\nmake\n```'],
  ['See https://example.com/a_b', 'See <https://example.com/a\\_b>'],
  ['Run `rm -rf tmp*` *now*.', 'Run `rm -rf\ntmp*` _now_.'],
  ['Run ` a | b `.', 'Run ``a | b``.'],
  ['A stray ` here.', 'A stray \\` here.'],
  ['- Run:\n  ```\n  if a:\n    b()\n  ```', '-   Run:\n\n    ```\n    if a:\n      b()\n    ```'],
  ['- ```\n  a\n    b\n  ```', '1. ```\n   a\n     b\n   ```'],
  ['````\n```\n````\n- after', '````\n```\n````\n* after'],
  ['> ```\n> a\n> ```\n- after', '> ```\n> a\n> ```\n* after'],
  ['*Run*:\n```\nrm tmp*\n```', '_Run_:\n\n```\nrm tmp*\n```'],
  ['Check these:', 'Check these:\n<!-- not a label -->'],
])('%j and %j are the same text', (before, after) => {
  expect(editsBetween(withText(before), withText(after))).toEqual([]);
});

test.each([
  ['Export as JSON.', 'Export as CSV.', [{ was: 'Export as JSON.', now: 'Export as CSV.' }]],
  ['Do not delete it.', 'delete it.', [{ was: 'Do not delete it.', now: 'delete it.' }]],
  ['Use rm -r', 'Use rm -R', [{ was: 'Use rm -r', now: 'Use rm -R' }]],
  ['rm build/*', 'rm build/ *', [{ was: 'rm build/*', now: 'rm build/ *' }]],
  ['Run `rm tmp*`', 'Run `rm tmp_`', [{ was: 'Run `rm tmp*`', now: 'Run `rm tmp_`' }]],
  ['Run `rm \\*`', 'Run `rm *`', [{ was: 'Run `rm \\*`', now: 'Run `rm *`' }]],
  ['Send `&amp;`', 'Send `&`', [{ was: 'Send `&amp;`', now: 'Send `&`' }]],
  ['Run `rm\n-f tmp*`', 'Run `rm\n-f tmp_`', [{ was: '-f tmp*`', now: '-f tmp_`' }]],
  ['```\nrm tmp*\n```', '```\nrm tmp_\n```', [{ was: 'rm tmp*', now: 'rm tmp_' }]],
  ['~~~\nrm tmp*\n~~~', '~~~\nrm tmp_\n~~~', [{ was: 'rm tmp*', now: 'rm tmp_' }]],
  ['Run `grep a|b`', 'Run `grep a\\|b`', [{ was: 'Run `grep a|b`', now: 'Run `grep a\\|b`' }]],
  ['Run `grep a\\|b`', 'Run `grep a|b`', [{ was: 'Run `grep a\\|b`', now: 'Run `grep a|b`' }]],
  ['Run `grep\na|b`', 'Run `grep\na\\|b`', [{ was: 'a|b`', now: 'a\\|b`' }]],
  ['```\ngrep a|b\n```', '```\ngrep a\\|b\n```', [{ was: 'grep a|b', now: 'grep a\\|b' }]],
  ['```\necho `a`\n```', '```\necho \\`a\\`\n```', [{ was: 'echo `a`', now: 'echo \\`a\\`' }]],
  ['```\nif a:\n  b\nc\n```', '```\nif a:\n  b\n  c\n```', [{ was: 'c', now: '  c' }]],
  ['```\nif a:\n  b\n  c\n```', '```\nif a:\n  b\nc\n```', [{ was: '  c', now: 'c' }]],
  ['Run:\n  ```\n  a\nb\n  ```', 'Run:\n  ```\n  a\n  b\n  ```', [{ was: 'b', now: '  b' }]],
  ['```\nrm a\nb\n```', '```\nrm a b\n```', [{ was: 'rm a', now: 'rm a b' }, { was: 'b' }]],
  ['````\n```\n- a\n````', '````\n```\n+ a\n````', [{ was: '- a', now: '+ a' }]],
  ['```\n```js\n- a\n```', '```\n```js\n+ a\n```', [{ was: '- a', now: '+ a' }]],
  ['```\n> ```\n- a\n```', '```\n> ```\n+ a\n```', [{ was: '- a', now: '+ a' }]],
  ['```\n    ```\n- a\n```', '```\n    ```\n+ a\n```', [{ was: '- a', now: '+ a' }]],
  ['rm a', '```\nrm a\n```', [{ now: '```' }, { now: '```' }]],
  ['a\nb', 'b\na\nc', [{ now: 'c' }, { was: 'b', now: 'b' }, { was: 'a', now: 'a' }]],
  ['a\nb', 'b\na\nb', [{ now: 'b' }]],
  ['Keep a < b', 'Keep a > b', [{ was: 'Keep a < b', now: 'Keep a > b' }]],
  ['Keep it', '~~Keep it~~', [{ was: 'Keep it', now: '~~Keep it~~' }]],
  ['Never push to main', 'Never mind the tests', [{ now: 'Never mind the tests' }, { was: 'Never push to main' }]],
  ['Do not stop', 'Do not stop\nstop', [{ now: 'stop' }]],
  ['again', 'again\nagain', [{ now: 'again' }]],
  ['1. a\n2. b\n3. c', '1. a\n2. c\n3. b', ['2. c', '3. b'].map((now) => ({ was: now, now }))],
])('%j becomes %j', (before, after, edits) => {
  expect(editsBetween(withText(before), withText(after))).toEqual(edits.map((edit) => ({ part: 'text', ...edit })));
});

test.each([
  ['a new id and date', '- [ ] Export\n', block('P1-A7', 'Export'), []],
  ['another word for TODO', withNote(''), block('P1-A1', 'Export', { status: 'pending' }), []],
  ['a bar that lost its backslash', withNote('a \\| b'), withNote('a | b'), []],
  ['a bar in code that lost its backslash', withNote('`a \\| b`'), withNote('`a | b`'), []],
  ['a bar that got one', withNote('`a|b`'), withNote('`a\\|b`'), [{ part: 'Note', was: '`a|b`', now: '`a\\|b`' }]],
  [
    'a sign before an entry',
    withNote('5 more'),
    withNote('>5 more'),
    [{ part: 'Note', was: '5 more', now: '>5 more' }],
  ],
  ['an entry', withNote('a'), withNote('a | b'), [{ part: 'Note', now: 'b' }]],
  ['a title', withNote(''), block('P1-A1', 'Import'), [{ part: 'title', was: 'Export', now: 'Import' }]],
  ['a ticked box', '- [ ] Export\n', '- [x] Export\n', [{ part: 'Status', was: 'TODO', now: 'COMPLETED' }]],
  ['words in the Dates line', withNote(''), withNote('').replace(/\n$/, ' soon\n'), [{ part: 'text', now: 'soon' }]],
])('%s', (_, before, after, edits) => {
  expect(editsBetween(before, after)).toEqual(edits);
});
