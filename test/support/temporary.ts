// Gives each run a temporary folder of its own, so that no test reads or removes what the user's own hooks have saved.

import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findWorkTree } from '../../lib/system/root';

export default function setup() {
  // Tests that are meant to run outside git would take that repository for their project.
  if (findWorkTree(tmpdir()))
    throw new Error(`${tmpdir()} is in a git repository. Set TMPDIR to a folder outside git.`);
  const folder = mkdtempSync(join(tmpdir(), 'signal-task-run-'));
  chmodSync(folder, 0o755); // Some tests run the program as another user.
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder });
  return () => rmSync(folder, { recursive: true, force: true });
}
