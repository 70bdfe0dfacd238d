#!/usr/bin/env node
const { existsSync, writeSync } = require('node:fs');

const main = `${__dirname}/../dist/main.js`;
if (existsSync(main)) {
  require(main).main(process.argv.slice(2));
} else if (process.argv[2] !== 'hook') {
  // A hook stays silent: it must never block a prompt.
  writeSync(
    1,
    'This checkout of signal-task is not built yet.\nRun `npm ci` in it, then try again.\n@@ERR:NOT_BUILT@@\n',
  );
  process.exitCode = 1;
}
