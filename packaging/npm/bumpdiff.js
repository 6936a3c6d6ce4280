#!/usr/bin/env node
// Starts the program from the one optional package that npm installed for this system.
'use strict';

const { spawn } = require('node:child_process');

const FAILED = 2;
const platform = `bumpdiff-${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`bumpdiff: ${message}`);
  process.exit(FAILED);
}

function program() {
  const name = process.platform === 'win32' ? 'bumpdiff.exe' : 'bumpdiff';
  try {
    return require.resolve(`${platform}/${name}`);
  } catch {
    return fail(
      `the package ${platform} is not installed.\n` +
        'Install again without --omit=optional. If there is none for this system, use: cargo install bumpdiff',
    );
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: 'inherit' });
// The program saves the reader's marks and restores the terminal before it ends.
for (const signal of /** @type {const} */ (['SIGHUP', 'SIGINT', 'SIGTERM'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', (error) => fail(error.message));
child.on('exit', (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = status ?? FAILED;
});
