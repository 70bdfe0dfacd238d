import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { block, board, importCommits } from '../support/history.mjs';
import { fakeGit, hoursAgo, NOW, POSIX, Project, pilot, preloading, repository, scratch } from '../support/project';

const age = async (project, options) => (await project.run(['age'], options)).token.slice('@@OK:AGE:'.length, -2);
const TASKS = board(block('P1-A1', 'One'), block('P1-A2', 'Two'));
const REFERENCE = 'STALE:3.2h:6c';

function cloneOf(project, ...flags) {
  const clone = new Project();
  clone.git('clone', '-q', ...flags, `file://${project.dir}`, '.');
  return clone;
}

test('the reference case, which writes nothing', async () => {
  const project = pilot().write({ 'src/3.txt': '3\n' });
  const before = [project.snapshot(), project.read('.git/index', 'hex')];
  expect((await project.run(['age'])).stdout).toBe(
    'INTENT.md last changed 3.2 hours and 6 commits ago.\nThe queue is empty.\n@@OK:AGE:STALE:3.2h:6c@@\n',
  );
  expect([project.snapshot(), project.read('.git/index', 'hex')]).toEqual(before);
});

test.each([
  [1.94, [1], 'FRESH:1.9h:1c'],
  [1.96, [1], 'STALE:2.0h:1c'],
  [5, [], 'IDLE:5.0h:0c'],
  [-1, [], 'FRESH:0.0h:0c'],
])('committed %d hours ago with work at %j is %s', async (hours, work, expected) => {
  expect(
    await age(
      repository()
        .commit({ 'INTENT.md': 'x' }, hours)
        .work(...work),
    ),
  ).toBe(expected);
});

describe('what is work', () => {
  const idle = (files = {}) => repository().commit({ 'INTENT.md': 'x', 'a.txt': 'a', ...files }, 4);

  test('not the task files, watched files or ignored paths', async () => {
    const project = idle({
      'package.json': { signalTask: { watch: { 'memory/INDEX.md': 9 }, ignore: ['logs/', './a.txt'] } },
    });
    const others = (text) => ({
      'active.md': TASKS + text,
      'archive.md': text,
      'memory/INDEX.md': text,
      'logs/1': text,
      'a.txt': text,
    });
    expect(await age(project.commit(others('1'), 1).commit({}, 1).write(others('2')))).toBe('IDLE:4.0h:0c');
    expect(await age(project.commit({ 'sessions/1': '' }, 1).commit({ logs2: '' }, 1))).toBe('STALE:4.0h:2c');
    expect(await age(idle().commit({ 'sessions/1.jsonl': '' }, 1))).toBe('IDLE:4.0h:0c');
  });

  test('an uncommitted edit, new file or deletion, but not a leftover from before', async () => {
    expect(await age(idle().write({ 'a.txt': 'b' }))).toBe('STALE:4.0h:0c');
    expect(await age(idle().write({ 'new/b.txt': 'b' }))).toBe('STALE:4.0h:0c');
    expect(await age(idle().write({ 'old.log': 'b' }, 9))).toBe('IDLE:4.0h:0c');
    const project = idle();
    rmSync(project.path('a.txt'));
    expect(await age(project)).toBe('STALE:4.0h:0c');
  });

  test('commits of a merged branch, older ones too, but not the merge', async () => {
    const project = idle();
    project.git('checkout', '-qb', 'side');
    project.work(3.9, 3.8).git('checkout', '-q', 'main');
    project.commit({ 'INTENT.md': 'y' }, 3).work(1).git('merge', '-q', 'side');
    expect(await age(project.work(0.5))).toBe('STALE:3.0h:4c');
  });

  test('the same count whether the change is recent or far back', async () => {
    for (const count of [38, 39, 40, 41, 300]) {
      const project = repository();
      const later = Array.from({ length: count }, (_, i) => ({
        [i % 3 ? `f${i}` : i % 2 ? 'archive.md' : 'sessions/s']: `${i}`,
      }));
      importCommits(
        project.dir,
        [{ a: '' }, { 'INTENT.md': 'x' }, ...later].map((files) => ({ files, time: +hoursAgo(3) })),
        project.env,
      );
      expect(await age(project)).toBe(`STALE:3.0h:${count - Math.ceil(count / 3)}c`);
    }
  });
});

describe('what is a change', () => {
  test('not a touch, a clone, a checkout or a rebase', async () => {
    const project = pilot(repository().commit({ a: '' }, 9));
    expect(await age(project.write({ 'INTENT.md': '# Intent\n' }, 0))).toBe(REFERENCE);
    expect(await age(cloneOf(project))).toBe(REFERENCE);
    project.git('checkout', '-qb', 'base', 'HEAD~7');
    project.work(0.1).git('rebase', '-q', 'base', 'main');
    expect(await age(project)).toBe(REFERENCE);
  });

  test.runIf(POSIX)('not a chmod, committed or not', async () => {
    const project = pilot();
    chmodSync(project.path('INTENT.md'), 0o755);
    expect(await age(project)).toBe(REFERENCE);
    expect(await age(project.commit())).toBe(REFERENCE);
    project.sh(
      'git checkout -qb side; git commit -q --allow-empty -m x; git checkout -q main; git merge -q --no-ff side',
    );
    expect(await age(project)).toBe(REFERENCE);
  });

  test('not a conversion of line ends', async () => {
    expect(await age(cloneOf(pilot(), '-c', 'core.autocrlf=true'))).toBe(REFERENCE);
    const project = repository().commit({ 'INTENT.md': 'x\r\n' }, 3).write({ 'INTENT.md': 'x\r\n' }, 0);
    project.git('config', 'core.autocrlf', 'true');
    expect(await age(project)).toBe('IDLE:3.0h:0c');
  });

  test('an uncommitted edit counts from its time, with the work since', async () => {
    const project = pilot().write({ 'INTENT.md': 'new' }, 2.2);
    expect(await age(project)).toBe('STALE:2.2h:4c');
    project.git('add', '-A');
    expect(await age(project)).toBe('STALE:2.2h:4c');
    expect(await age(project.write({ 'INTENT.md': 'newer' }, 0))).toBe('FRESH:0.0h:0c');
  });

  test('so does an untracked file, and one before the first commit', async () => {
    expect(await age(repository().work(3, 1).write({ 'INTENT.md': 'x' }, 2.5))).toBe('STALE:2.5h:1c');
    expect(await age(repository().write({ 'INTENT.md': 'x' }, 2.5))).toBe('IDLE:2.5h:0c');
    expect(await age(repository().write({ 'INTENT.md': 'x' }, 2.5).write({ a: '' }, 1))).toBe('STALE:2.5h:0c');
  });

  test('a rename is one, an amended commit keeps its date, and a discarded edit is none', async () => {
    const project = repository().commit({ 'old.md': 'x' }, 9);
    project.git('mv', 'old.md', 'INTENT.md');
    expect(await age(project.commit({}, 3))).toBe('IDLE:3.0h:0c');
    project.sh('echo y > INTENT.md; git commit -qa --amend --no-edit; git checkout -qb side');
    project.commit({ 'INTENT.md': 'z' }, 1).sh('git checkout -q main; git merge -q -s ours side');
    expect(await age(project)).toBe('IDLE:3.0h:0c');
  });

  test.runIf(POSIX)('a symlink is judged by its target, which is no work', async () => {
    const project = repository().commit({ 'docs/why.md': 'x' }, 9);
    symlinkSync('docs/why.md', project.path('INTENT.md'));
    expect(await age(project.commit({}, 8).commit({ 'docs/why.md': 'y' }, 3).work(1))).toBe('STALE:3.0h:1c');
    rmSync(project.path('INTENT.md'));
    symlinkSync(new Project().write({ 'x.md': '' }, 2.5).path('x.md'), project.path('INTENT.md'));
    expect(await age(project)).toBe('STALE:2.5h:1c');
  });
});

describe('where it runs', () => {
  test('a subfolder, a detached HEAD, a worktree and a submodule', async () => {
    const project = pilot();
    expect(await age(project, { cwd: 'src' })).toBe(REFERENCE);
    const worktree = new Project();
    project.git('worktree', 'add', '-q', '--detach', worktree.dir);
    expect(await age(worktree)).toBe(REFERENCE);
    const outer = repository().commit({ 'INTENT.md': 'x', 'active.md': TASKS });
    outer.git('submodule', 'add', '-q', project.dir, 'inner');
    expect(await age(outer, { cwd: 'inner' })).toBe(REFERENCE);
  });

  test("a monorepo's package, whose neighbours are no work", async () => {
    const project = repository()
      .commit({ 'a b/[é]/INTENT.md': 'x', 'a b/[é]/package.json': {} }, 3)
      .work(2)
      .write({ other: '' });
    expect(await age(project, { cwd: 'a b/[é]' })).toBe('IDLE:3.0h:0c');
    expect(
      await age(project.commit({ 'a b/[é]/archive.md': '' }, 1).commit({ 'a b/[é]/x': '' }, 1), { cwd: 'a b/[é]' }),
    ).toBe('STALE:3.0h:1c');
  });

  test("a git hook's environment, and any configuration, locale or time zone", async () => {
    const other = repository().commit({ 'INTENT.md': 'other' });
    const settings =
      'log.follow=true log.showRoot=false log.showSignature=true log.decorate=full log.abbrevCommit=true color.ui=always format.pretty=oneline diff.relative=true diff.renames=copies diff.external=false core.abbrev=5 status.showUntrackedFiles=no status.branch=true i18n.logOutputEncoding=UTF-16';
    const env = {
      GIT_DIR: other.path('.git'),
      GIT_WORK_TREE: other.dir,
      GIT_INDEX_FILE: 'x',
      GIT_LITERAL_PATHSPECS: '1',
      TZ: 'Asia/Kathmandu',
      LC_ALL: 'de_DE.UTF-8',
      TASK_NOW: '2026-12-01T17:45+05:45',
    };
    const dirty = repository().commit({ 'INTENT.md': 'x' }, 3).write({ a: '' });
    for (const [project, expected] of [
      [pilot(), REFERENCE],
      [pilot().write({ 'INTENT.md': 'y' }, 2.2), 'STALE:2.2h:4c'],
      [dirty, 'STALE:3.0h:0c'],
    ]) {
      for (const setting of settings.split(' ')) project.git('config', ...setting.split('='));
      expect(await age(project, { env })).toBe(expected);
    }
  });

  test('a shallow clone says "at least"', async () => {
    const project = pilot();
    expect((await cloneOf(project, '--depth=1').run(['age'])).stdout).toMatch(
      /^INTENT.md last changed at least 0.5 hours and 0 commits ago.\n.*\n@@OK:AGE:UNKNOWN:0.5h:0c@@/,
    );
    expect(await age(cloneOf(project, '--depth=5'))).toBe('STALE:2.5h:4c');
    expect((await cloneOf(project, '--depth=7').run(['age'])).lines[0]).toBe(
      'INTENT.md last changed 3.2 hours and 6 commits ago.',
    );
  });

  test('outside any repository', async () => {
    const { lines, token } = await new Project({ 'active.md': TASKS }).write({ 'INTENT.md': 'x' }, 2.1).run(['age']);
    expect([lines[0], lines[1], token]).toEqual([
      'INTENT.md last changed 2.1 hours ago.',
      expect.stringContaining('no git repository'),
      '@@OK:AGE:STALE:2.1h:NOGIT@@',
    ]);
    expect(await age(new Project().write({ 'active.md': TASKS }, 1))).toBe('FRESH:1.0h:NOGIT');
  });
});

describe.runIf(POSIX)('it never guesses', () => {
  test('when git is missing or fails', async () => {
    const project = pilot().write({ 'active.md': TASKS });
    for (const [env, reason] of [
      [{ PATH: scratch() }, 'ENOENT'],
      [fakeGit('echo "fatal: dubious ownership" >&2; exit 128'), 'dubious ownership'],
    ]) {
      expect(await project.run(['age'], { env })).toMatchObject({
        text: expect.stringContaining(reason),
        token: '@@OK:AGE:UNKNOWN@@',
      });
      expect((await project.run(['list'], { env })).token).toBe('@@OK:LIST:NEXT:P1-A1@@');
    }
  });

  test.each([
    ['a garbled branch', 'echo nonsense > .git/refs/heads/main'],
    ['missing objects', 'rm -rf .git/objects/??'],
    ['no HEAD, inside another repository', 'rm .git/HEAD'],
  ])('in a repository with %s', async (_, damage) => {
    const project = pilot(repository({}, repository().commit({ a: '' }).path('inner')));
    project.sh(damage);
    expect(await age(project.write({ 'INTENT.md': 'edited' }, 0))).toBe('UNKNOWN');
  });

  test('when git hangs', async () => {
    const project = pilot().write({ 'active.md': TASKS });
    const [fact, done] = await Promise.all(
      [['age'], ['complete', 'P1-A1']].map((args) => project.start(args, { env: fakeGit('sleep 600') }).done()),
    );
    expect(fact).toMatchObject({ text: expect.stringContaining('within 10 s'), token: '@@OK:AGE:UNKNOWN@@' });
    expect(done.token).toBe('@@OK:COMPLETE:P1-A1@@');
  });
});

describe('watched files', () => {
  const watching = (watch) =>
    pilot(repository().commit({ 'active.md': TASKS, 'NOW.md': 'x', 'package.json': { signalTask: { watch } } }, 5));
  const line = (file, hours) => `${file} last changed ${hours} hours and 6 commits ago.`;

  test('get a line only when stale, also from list and complete', async () => {
    const project = watching({ 'NOW.md': 4, 'active.md': false, 'GONE.md': 1 });
    expect((await project.run(['age'])).lines).toEqual([line('INTENT.md', '3.2'), `STALE: ${line('NOW.md', '5.0')}`]);
    for (const args of [['list'], ['list', 'all'], ['complete', 'P1-A1']]) {
      expect((await project.run(args)).lines.slice(-2)).toEqual([
        `STALE: ${line('INTENT.md', '3.2')}`,
        `STALE: ${line('NOW.md', '5.0')}`,
      ]);
    }
    expect(await watching({ 'NOW.md': 6, 'INTENT.md': 4 }).run(['age'])).toMatchObject({
      lines: [line('INTENT.md', '3.2'), `STALE: ${line('active.md', '5.0')}`],
      token: '@@OK:AGE:FRESH:3.2h:6c@@',
    });
  });

  test('active.md is not stale to the command that wrote it, whatever the clock', async () => {
    const options = { env: { TASK_NOW: '2099-01-01' } };
    expect((await new Project({ 'active.md': TASKS }).run(['complete', 'P1-A1'], options)).lines).toEqual([
      'Next: P1-A2: Two',
    ]);
  });

  test('a broken active.md costs only the line about the queue', async () => {
    expect((await pilot().write({ 'active.md': '```\n' }, 0).run(['age'])).lines).toEqual([line('INTENT.md', '3.2')]);
  });

  test('active.md stands in for INTENT.md', async () => {
    expect(
      (
        await repository()
          .commit({ 'active.md': TASKS }, 3)
          .work(1)
          .run(['age'], { env: { TASK_NOW: NOW } })
      ).lines,
    ).toEqual(['active.md last changed 3.0 hours and 1 commits ago.']);
  });
});

test('after a rebase, the newest change that the file holds counts', async () => {
  const text = (mine, theirs) => ({ 'INTENT.md': `${mine}\n\n\n\n\n${theirs}\n` });
  const project = repository().commit(text('a', 'a'), 9);
  project.git('checkout', '-qb', 'mine');
  project.commit(text('b', 'a'), 5).work(4).git('checkout', '-q', 'main');
  project.commit(text('a', 'b'), 1 / 6).sh('git rebase -q main mine', { env: { GIT_COMMITTER_DATE: NOW } });
  expect(await age(project)).toBe('FRESH:0.2h:1c');
});

test('an earlier change with a date in the future does not outrank a later one', async () => {
  const project = repository().commit({ 'INTENT.md': 'wrong clock' }, -50).write({ 'INTENT.md': 'y' }, 5);
  project.sh('git commit -qam edit', { env: { GIT_AUTHOR_DATE: hoursAgo(5).toISOString(), GIT_COMMITTER_DATE: NOW } });
  expect(await age(project)).toBe('IDLE:5.0h:0c');
});

test("git's diff.relative changes nothing in a monorepo's subfolder", async () => {
  const project = repository().commit({ 'app/INTENT.md': 'x', 'app/package.json': {} }, 4);
  project.commit({ 'app/INTENT.md': 'y' }, 3).commit({ 'app/a.txt': 'a' }, 2).commit({ 'app/active.md': '# Tasks' }, 1);
  project.git('config', 'diff.relative', 'true');
  expect((await project.run(['age'], { cwd: 'app' })).token).toBe('@@OK:AGE:STALE:3.0h:1c@@');
});

test.runIf(POSIX)(
  'a project in an accented subfolder is found where git gives NFC and the disk has NFD, as on macOS',
  async () => {
    const cwd = 'café'.normalize('NFD');
    const project = repository().commit({ [`${cwd}/INTENT.md`]: 'x', [`${cwd}/package.json`]: {} }, 9);
    project.commit({ [`${cwd}/a.txt`]: 'a' }, 5).commit({ [`${cwd}/INTENT.md`]: 'y' }, 1);
    project.commit({ [`${cwd}/archive.md`]: '# Archive' }, 0.5);
    const toNfc = `'${process.execPath}' -e "process.stdout.write(fs.readFileSync(0, 'utf8').normalize())"`;
    const env = fakeGit(`PATH='${project.env.PATH}'; git "$@" | ${toNfc}`);
    expect((await project.run(['age'], { cwd, env })).token).toBe('@@OK:AGE:FRESH:1.0h:0c@@');
    expect((await project.run(['audit'], { cwd, env })).token).toBe('@@OK:AUDIT:4.0h:0/0@@');
  },
);

describe('leftovers are no work', () => {
  const old = () => repository().commit({ 'INTENT.md': 'x', 'a.txt': 'a', 'src/deep/b.txt': 'b' }, 9);

  test('an old worktree inside the project, until work is done in it', async () => {
    const project = old();
    project.git('worktree', 'add', '-q', '.claude/worktrees/one');
    project.write({ '.claude/worktrees/one/a.txt': 'old edit' }, 8).write({ 'INTENT.md': 'y' }, 4);
    project.sh('git commit -qam intent', { env: { GIT_AUTHOR_DATE: hoursAgo(4).toISOString() } });
    expect(await age(project)).toBe('IDLE:4.0h:0c');
    expect(await age(project.write({ '.claude/worktrees/one/a.txt': 'new edit' }, 1))).toBe('STALE:4.0h:0c');
    project.sh('git commit -qam work', {
      cwd: '.claude/worktrees/one',
      env: { GIT_AUTHOR_DATE: NOW, GIT_COMMITTER_DATE: NOW },
    });
    expect(await age(project)).toBe('STALE:4.0h:0c');
  });

  test.each([
    ['a.txt', '.'],
    ['src/deep', 'src'],
  ])('an old deletion of %s', async (name, folder) => {
    const project = old().write({ 'INTENT.md': 'y' }, 4);
    rmSync(project.path(name), { recursive: true });
    utimesSync(project.path(folder), hoursAgo(8), hoursAgo(8));
    expect(await age(project)).toBe('IDLE:4.0h:0c');
    utimesSync(project.path(folder), hoursAgo(1), hoursAgo(1));
    expect(await age(project)).toBe('STALE:4.0h:0c');
  });

  // A sandbox leaves such an empty .git behind.
  test('a folder with an empty .git is no repository, so its own time counts', async () => {
    const project = old().write({ 'INTENT.md': 'y' }, 4);
    rmSync(project.path('a.txt'));
    mkdirSync(project.path('a.txt/.git'), { recursive: true });
    utimesSync(project.path('a.txt'), hoursAgo(8), hoursAgo(8));
    expect(await age(project)).toBe('IDLE:4.0h:0c');
    utimesSync(project.path('a.txt'), hoursAgo(1), hoursAgo(1));
    expect(await age(project)).toBe('STALE:4.0h:0c');
  });

  test.runIf(process.platform === 'linux')(
    'an old deletion beside a file that an editor renamed into place',
    async () => {
      const project = old().write({ 'src/saved.tmp': 'y' }, 4);
      rmSync(project.path('a.txt'));
      const timeOf = (name, key) => statSync(project.path(name))[key];
      renameSync(project.path('src/saved.tmp'), project.path('INTENT.md'));
      // The kernel stamps the file and its folder one after the other, so its clock may tick between them.
      for (let i = 0; i < 20 && timeOf('.', 'mtimeMs') !== timeOf('INTENT.md', 'ctimeMs'); i++) {
        renameSync(project.path('INTENT.md'), project.path('src/saved.tmp'));
        renameSync(project.path('src/saved.tmp'), project.path('INTENT.md'));
      }
      expect(await age(project)).toBe('IDLE:4.0h:0c');
    },
  );
});

test.runIf(POSIX)(
  'an intent file that was never committed makes git walk no history, and git may fetch nothing',
  async () => {
    const project = repository().work(5, 4).write({ 'INTENT.md': 'x' }, 3);
    const calls = new Project().path('calls');
    const env = fakeGit(`echo "$GIT_ALLOW_PROTOCOL $*" >> '${calls}'; PATH='${project.env.PATH}' exec git "$@"`);
    expect(await age(project, { env })).toBe('IDLE:3.0h:0c');
    const lines = readFileSync(calls, 'utf8').trim().split('\n');
    expect(lines.filter((line) => / (log|rev-list) /.test(line) && !/ -40 |--max-age=/.test(line))).toEqual([]);
    expect(lines.filter((line) => !line.startsWith('none '))).toEqual([]);
  },
);

test.each([
  ["Object.assign(new Error('i/o error'), { code: 'EIO', syscall: 'realpath' })", '@@OK:LIST:NEXT:P1-A1@@'],
  ["new TypeError('oops')", '@@ERR:INTERNAL@@'],
])('where measuring an age throws %s, list gives %s', async (error, expected) => {
  const env = preloading(`const { native } = fs.realpathSync;
    fs.realpathSync.native = (path) => { if (path.endsWith('INTENT.md')) throw ${error}; return native(path); };`);
  const { token, text } = await pilot().write({ 'active.md': TASKS }, 0).run(['list'], { env });
  expect([token, text.includes('STALE')]).toEqual([expected, false]);
});
