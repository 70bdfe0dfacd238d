// What the git commands in a shell call can do to active.md.

import { expect, test } from 'vitest';
import { readToolCall } from '../../lib/watch/tool-call';

const effectOf = (command, hook_event_name) => readToolCall({ hook_event_name, tool_input: { command } }).gitEffect;

test.each([
  'git reset --hard',
  'npm test && git -C . -c user.name="A B" --no-pager reset -q --hard HEAD~1',
  'git merge --abort',
  'git rebase --abort',
  'git clean -fd',
  'git checkout -qf main',
  'git switch --discard-changes main',
  'git restore .',
  'git restore --staged --worktree :/',
  'git restore --source HEAD~1 "docs/../INTENT.md"',
  'git checkout -- ./',
  'git checkout main active.md',
  'git stash && git stash drop',
  'if true; then GIT_PAGER=cat /usr/bin/git reset \\\n --hard; fi',
  `bash -lc 'git reset --hard'`,
  'timeout 60 bash -euc "git reset --hard"',
  'git checkout HEAD -- $(git diff --name-only)',
  'git diff --name-only | xargs git checkout --',
  'git restore "$PWD"',
  'git restore "$(git diff --name-only 2>/dev/null)"',
  'git checkout main $files',
  "git commit -F - <<'END' && git.exe restore .\nIt's done\nEND",
  "cat > notes <<END\nIt's done\nEND\ngit restore .",
])('%j discards', (command) => {
  expect(effectOf(command)).toBe('discards');
});

test.each([
  'git stash',
  'git stash -u > /dev/null 2>&1',
  'git stash push -um "my work"',
  'git stash save my work',
  'git stash push -- active.md',
  'git stash pop && git stash',
  'git stash && git stash && git stash pop',
  'git checkout main && git pull',
  'git checkout -',
  'git checkout -q v1.2 2>&1 | tail -1',
  'git checkout -b fix origin/main',
  'git switch --detach HEAD~1',
  'git stash && git switch main && git stash pop',
  'old=$(git stash)',
  'git switch "$branch"',
  'git checkout -b fix $base',
  'git stash push -- $(git diff --name-only)',
  'git stash push `git diff --name-only`',
  'git diff --name-only | xargs git stash push --',
])('%j sets aside', (command) => {
  expect(effectOf(command)).toBe('sets aside');
});

test.each([
  'git checkout -b fix',
  'git checkout -qB fix HEAD 2>&1',
  'git switch -c fix',
  'git stash list',
  'git stash show -p',
  'git stash pop',
  'git stash drop',
  'git stash && npm test; git stash pop',
  'git stash && git stash apply && git stash drop',
  'git stash push -m work src/app.js',
  'git restore src/app.js',
  'git restore "$PWD/app.js"',
  'git restore --staged .',
  'git checkout -f -- src/app.js',
  'git checkout main src',
  'git checkout $commit -- src/app.js',
  'git checkout -b "$name"',
  'git stash push -m "$why" "$PWD/app.js"',
  'git checkout src/',
  'git checkout package.json',
  'git reset HEAD~1',
  'git clean -nd',
  'git pull --rebase',
  'git log --grep stash',
  'git add . && git commit -m "Do not run git reset --hard; git stash"',
  `git commit -m "$(cat <<'END'\nSay "why"\n\ngit reset --hard\nEND\n)"`,
  "npm run -s task:note -- P1-A1 'tried git stash'",
  'npm run -s task:note -- P1-A1 tried git stash',
  'echo never git reset --hard',
  'npm test # then git stash',
  '*** Begin Patch\n*** Update File: README.md\n@@\n git reset --hard\n+git stash\n*** End Patch',
])('%j does neither', (command) => {
  expect(effectOf(command)).toBeUndefined();
});

test.each([
  'git checkout main && git reset --hard origin/main',
  'git stash && git clean -fd',
  'git checkout $(git diff --name-only)',
  'git checkout "$branch"',
  'git checkout "$(git diff --name-only | grep -v src/)"',
  'git diff --name-only | xargs git checkout',
])('%j may do both', (command) => {
  expect(effectOf(command)).toBe('both');
});

test('a call that has failed may not have popped its stash', () => {
  expect(effectOf('git stash && npm test && git stash pop', 'PostToolUseFailure')).toBe('sets aside');
});

// Work that is quadratic in this size would take many minutes, so finishing at all is the test.
test.each(['-c "a=b" ', '--a ', '"', "' ", '\\"', '<<a ', '<<a\n', '> ', 'git ', 'git stash push a;', '(', '/'])(
  'a call with 200,000 × %j is read',
  (unit) => {
    expect(effectOf(`git reset --hard; git ${unit.repeat(200_000)} status`)).toBe('discards');
  },
);
