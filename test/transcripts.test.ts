// Runs every `console` block in test/transcripts, the README and docs, and compares output and exit codes exactly.
// The blocks of one page share a shell and a repository. After a change of wording: UPDATE=1 npm test

import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, HOME, POSIX, pilot, repository, scratch } from './support/project';

const BLOCK = /(?<=^```console\n)[\s\S]*?(?=^```$)/gm;
const MARK = '\x1e';

const pages = ['test/transcripts', 'docs'].flatMap((dir) =>
  readdirSync(join(HOME, dir)).map((name) => `${dir}/${name}`),
);
const withBlocks = ['README.md', ...pages].filter((page) => readFileSync(join(HOME, page), 'utf8').match(BLOCK));
const commandsOf = (block) => block.split('\n').filter((line) => line.startsWith('$ '));

test.runIf(POSIX).each(withBlocks)('%s', (page) => {
  const text = readFileSync(join(HOME, page), 'utf8');
  const project = repository();
  const bin = scratch();
  symlinkSync(BIN, join(bin, 'signal-task'));
  const names = Object.keys(JSON.parse(readFileSync(join(HOME, 'package.json'))).scripts).filter((name) =>
    name.startsWith('task:'),
  );
  project.commit(
    { 'package.json': { scripts: Object.fromEntries(names.map((name) => [name, `signal-task ${name.slice(5)}`])) } },
    9,
  );
  if (text.includes('3.2 hours and 6 commits')) pilot(project);

  const commands = text.match(BLOCK).flatMap(commandsOf);
  const script = commands.map((line) => `${line.slice(2)}\nc=$?; [ $c = 0 ] || echo "[exit $c]"; printf '${MARK}'`);
  const env = { PATH: `${bin}:${project.env.PATH}`, TMPDIR: scratch() };
  const outputs = project.sh(`set +e; exec 2>&1\n${script.join('\n')}`, { env }).split(MARK);

  const actual = text.replace(BLOCK, (block) =>
    commandsOf(block)
      .map((line) => `${line}\n${outputs.shift()}`)
      .join(''),
  );
  if (process.env.UPDATE) writeFileSync(join(HOME, page), actual);
  else expect(actual).toBe(text);
});
