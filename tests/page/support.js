// Makes pages with the built program, and opens them in headless Chromium.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';

const program = process.env.BUMPDIFF ?? path.join(import.meta.dirname, '../../target/debug/bumpdiff');
const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'bumpdiff-page-'));

after(async () => {
  await browser.close();
  fs.rmSync(root, { recursive: true });
});

/** A new folder with these files. */
export function folderOf(files) {
  const folder = fs.mkdtempSync(path.join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export async function run(folder, ...flags) {
  const env = { PATH: process.env.PATH, HOME: folder };
  const { stdout } = await promisify(execFile)(program, flags, { cwd: folder, env, maxBuffer: 1 << 28 });
  return stdout;
}

/** The test fails if the page asks for anything, logs an error, or opens a dialog. */
export async function open(test, folder, flags, { address = '', ...settings } = {}) {
  const file = path.join(folder, 'review.html');
  fs.writeFileSync(file, await run(folder, ...flags, '--format', 'html'));
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...settings });
  const url = pathToFileURL(file).href;
  const trouble = [];
  page.setDefaultTimeout(10000);
  page.on('request', (request) => request.url().startsWith(url) || trouble.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.stack));
  page.on('dialog', (dialog) => trouble.push(dialog.message()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(url + address);
  return Object.assign(page, { trouble });
}

/** A Python index on loopback, with an sdist of each `[name, version, files]`. Returns its address. */
export async function serveIndex(test, releases) {
  const bodies = new Map();
  for (const [name, version, files] of releases) {
    const stem = `${name}-${version}`;
    const all = { 'PKG-INFO': `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`, ...files };
    const folder = folderOf(Object.fromEntries(Object.entries(all).map(([file, text]) => [`${stem}/${file}`, text])));
    bodies.set(`/${stem}.tar.gz`, execFileSync('tar', ['cz', stem], { cwd: folder }));
    bodies.set(`/${name}/`, `${bodies.get(`/${name}/`) ?? ''}<a href="/${stem}.tar.gz">${stem}.tar.gz</a>`);
  }
  const server = http.createServer(({ url }, response) => {
    response.writeHead(bodies.has(url) ? 200 : 404, { 'content-type': 'text/html' }).end(bodies.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}
