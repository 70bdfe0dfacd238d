// The same work in Backlog.md, installed from npm into a temporary folder.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function backlogWork(folder, count) {
  const cwd = join(folder, 'project');
  mkdirSync(cwd, { recursive: true });
  const run = (file, ...args) => String(execFileSync(file, args, { cwd, input: '', stdio: 'pipe' }));
  run('npm', 'install', '--prefix', folder, '--ignore-scripts', '--silent', 'backlog.md');
  const backlog = join(folder, 'node_modules/.bin/backlog');
  run('git', 'init', '-q', '-b', 'main');
  run(backlog, 'init', 'bench', '--defaults', '--integration-mode', 'none');
  run(backlog, 'config', 'set', 'remoteOperations', 'false');
  if (run(backlog, 'config', 'get', 'remoteOperations').trim() !== 'false')
    throw new Error('Remote operations are on.');

  // Its own first task is the model for the rest.
  run(backlog, 'task', 'create', 'Task number 1');
  const tasks = join(cwd, 'backlog/tasks');
  const [name] = readdirSync(tasks);
  const text = readFileSync(join(tasks, name), 'utf8');
  const numbered = (model, i) => model.replace(/(task-|number[ -])1\b/gi, (_, prefix) => prefix + i);
  const files = new Map(Array.from({ length: count }, (_, i) => [numbered(name, i + 1), numbered(text, i + 1)]));
  for (const [file, content] of files) writeFileSync(join(tasks, file), content);
  run('git', 'add', '-A');
  run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'tasks');

  const before = () => {
    for (const file of readdirSync(tasks)) if (!files.has(file)) rmSync(join(tasks, file));
    writeFileSync(join(tasks, name), text);
  };
  const work = (expect, ...args) => ({ argv: [backlog, 'task', ...args], cwd, before, expect });
  return {
    version: run(backlog, '--version').trim(),
    add: work(new RegExp(`task-${count + 1}\\b`, 'i'), 'create', 'One more task'),
    complete: work(/task-1\b/i, 'edit', '1', '-s', 'Done'),
    list: work(new RegExp(`Task number ${count}\\b`), 'list', '--plain'),
  };
}
