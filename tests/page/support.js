// Makes pages with the built program, and opens them in headless Chromium, or in Firefox with BROWSER=firefox.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium, firefox } from 'playwright-core';

const program = process.env.BUMPDIFF ?? path.join(import.meta.dirname, '../../target/debug/bumpdiff');
const installed = (name) => execFileSync('which', [name], { encoding: 'utf8' }).trim();
export const isFirefox = process.env.BROWSER === 'firefox';
const browsers = new Map();
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'bumpdiff-page-'));

after(async () => {
  for (const browser of browsers.values()) await browser.close();
  fs.rmSync(root, { recursive: true });
});

/** Only Firefox's own preference turns scripts off as a reader would: its driver leaves the `scripting` media feature on. */
async function browserWith(hasScripts) {
  const launch = () =>
    isFirefox
      ? firefox.launch({
          channel: 'moz-firefox',
          executablePath: process.env.FIREFOX ?? installed('firefox-esr'),
          firefoxUserPrefs: { 'javascript.enabled': hasScripts },
        })
      : chromium.launch({ executablePath: process.env.CHROMIUM ?? installed('chromium') });
  if (!browsers.has(hasScripts)) browsers.set(hasScripts, await launch());
  return browsers.get(hasScripts);
}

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
  const browser = await browserWith(settings.javaScriptEnabled ?? true);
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

export const visible = (page, selector) => page.locator(selector).filter({ visible: true });

export async function press(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export const lines = (count, make) => Array.from({ length: count }, (_, index) => `${make(index)}\n`).join('');

/** The ids of what is drawn, from the top down. An element's box will not do, since one that is not laid out has a guessed box. */
export function drawn(page) {
  return page.evaluate(() => {
    const ids = new Set();
    for (let y = 0; y < innerHeight; y += 16) {
      ids.add(document.elementsFromPoint(innerWidth * 0.85, y)[0]?.closest('[id]')?.id);
    }
    return [...ids].filter(Boolean);
  });
}

/** What is drawn once the page has come to rest. */
export async function settled(page) {
  let before;
  let now = await drawn(page);
  do {
    await setTimeout(250);
    [before, now] = [now, await drawn(page)];
  } while (before.join() !== now.join());
  return now;
}
