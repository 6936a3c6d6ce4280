// A lockfile's page: the queue, the table, and the packages behind them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderOf, open, press, serveIndex, settled, visible } from './support.js';

const LONG_NAME = `${'long-'.repeat(20)}tail`;
const NAMES = ['caller', LONG_NAME, ...Array.from({ length: 40 }, (_, index) => `quiet${index + 10}`)];

/** Only `caller` does anything new. */
async function openLockfile(t, settings) {
  const code = (name, version) => `VERSION = ${version}\n${name === 'caller' && version === '1.1' ? 'import os\nos.system(name)\n' : ''}`;
  const releases = ['1.0', '1.1'].flatMap((version) => NAMES.map((name) => [name, version, { 'a.py': code(name, version) }]));
  const pins = (version) => NAMES.map((name) => `${name}==${version}\n`).join('');
  const folder = folderOf({ 'old.txt': pins('1.0'), 'new.txt': pins('1.1') });
  return open(t, folder, ['--lock', 'old.txt', 'new.txt', '--index-url', await serveIndex(t, releases)], settings);
}

test('it opens on the queue, which leads to the line and back', async (t) => {
  const page = await openLockfile(t);
  await press(page, ['j', 'Enter']);
  assert.match(await page.locator('.entry[open]').innerText(), /caller[^]*os\.system\(name\)/);
  assert.equal(await page.locator('article').count(), 1);
  await page.locator('.entry[open] > p a').first().click();
  assert.equal(await visible(page, '.cursor').textContent(), 'os.system(name)');
  assert.deepEqual(await visible(page, 'h1').allTextContents(), ['caller 1.0 → 1.1']);
  await page.goBack();
  await visible(page, '.entry[open]').waitFor();
});

test('every package can be read with scripts off', async (t) => {
  const page = await openLockfile(t, { javaScriptEnabled: false });
  const link = page.locator('.packages a', { hasText: 'quiet30' });
  const id = (await link.getAttribute('href')).slice(1);
  await link.dispatchEvent('click');
  assert.ok((await settled(page)).includes(id));
  assert.match(await page.locator(`#${id}`).textContent(), /VERSION = 1\.1/);
});

test('keys in the table go on from where it was scrolled to, and lead to a package and back', async (t) => {
  const page = await openLockfile(t);
  await settled(page);
  await page.locator('.packages tbody', { hasText: 'quiet20' }).evaluate((row) => row.scrollIntoView());
  await settled(page);
  await press(page, 'j');
  const [name] = /quiet\d\d/.exec(await page.locator('.cursor').textContent());
  assert.ok(name > 'quiet20', name);
  await press(page, ['Enter']);
  await visible(page, 'h1').filter({ hasText: `${name} 1.0 → 1.1` }).waitFor();
  await press(page, ['Escape']);
  await visible(page, 'tbody.cursor').filter({ hasText: name }).waitFor();
  await press(page, 'k'.repeat(14));
  await settled(page);
  const isUncovered = await page.locator('.cursor').evaluate((row) => {
    const { left, top } = row.getBoundingClientRect();
    return row.contains(document.elementsFromPoint(left + 20, top + 4)[0]);
  });
  assert.ok(isUncovered);
});

test('the filter finds the hidden end of a name, takes a choice, and ends with Esc', async (t) => {
  const page = await openLockfile(t);
  const rows = () => visible(page, '.packages > table > tbody').count();
  await page.fill('#filter', 'tail');
  assert.equal(await rows(), 1);
  await press(page, ['Escape']);
  assert.equal(await rows(), NAMES.length);
  await page.selectOption('#kind', { label: 'new' });
  assert.equal(await rows(), 0);
});

test('no column is cut off at any width', async (t) => {
  const page = await openLockfile(t);
  for (const width of [390, 932, 1180, 1280, 1440]) {
    await page.setViewportSize({ width, height: 800 });
    const overflows = await page.locator('html, .packages').evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
    assert.deepEqual(overflows, [0, 0], `at ${width}`);
  }
});
