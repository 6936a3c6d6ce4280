// Links, the history and the switches, on a page whose hunks are many screens long.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderOf, lines, open, press, settled } from './support.js';

const SIDES = ['old', 'new'];
const NAMES = ['a', 'b', 'c', 'd', 'e'];

/** Five files of 600 lines, each of which newly calls `fetch` and `eval` far down. */
function longUpgrade() {
  const calls = { 350: (name) => `fetch(${name}Address);`, 520: (name) => `eval(${name}Text);` };
  const line = (side, name, index) =>
    (side === 'new' && calls[index]?.(name)) || `exports.${name}${index} = '${index % 2 ? side : ''} ${'wide '.repeat(index % 50 ? 1 : 60)}';`;
  const files = SIDES.flatMap((side) => [
    [`${side}/package.json`, JSON.stringify({ name: 'thing', version: '1.0.0', license: side === 'old' ? 'MIT' : 'ISC' }, null, 1)],
    ...NAMES.map((name) => [`${side}/${name}.js`, lines(600, (index) => line(side, name, index))]),
  ]);
  return folderOf(Object.fromEntries(files));
}

async function assertDrawn(page, id) {
  const ids = await settled(page);
  assert.ok(ids.includes(id), `${id} is not among ${ids}`);
}

/** A locator's click may scroll the page first, which a reader's does not. */
async function clickInTree(page, id) {
  const { x, y } = await page.locator(`nav a[href="#${id}"]`).boundingBox();
  await page.mouse.click(x + 30, y + 8);
}

const firstLine = async (page) => (await settled(page)).find((id) => /^f\d+n/.test(id));

for (const javaScriptEnabled of [true, false]) {
  test(`every link of the overview lands, with scripts ${javaScriptEnabled ? 'on' : 'off'}`, async (t) => {
    const page = await open(t, longUpgrade(), SIDES, { javaScriptEnabled });
    for (const summary of await page.locator('.panels li summary').all()) await summary.dispatchEvent('click');
    const links = await page.locator('.panels a, .list a').all();
    const landed = [];
    for (const link of links) {
      const id = (await link.getAttribute('href')).slice(1);
      await link.dispatchEvent('click');
      await assertDrawn(page, id);
      landed.push(id);
      await page.locator('nav a.overview').dispatchEvent('click');
      await assertDrawn(page, 'top');
    }
    for (const id of ['f1n351', 'f5n351', 'f3n521', 'f6n4', 'f4']) assert.ok(landed.includes(id), `${id} is not among ${landed}`);
  });
}

test('Back, Forward and a reload return to the line', async (t) => {
  const page = await open(t, longUpgrade(), SIDES, { address: '#f4n160' });
  await assertDrawn(page, 'f4n160');
  const left = await firstLine(page);
  await clickInTree(page, 'f2');
  await assertDrawn(page, 'f2n1');
  await page.mouse.move(900, 400);
  await page.mouse.wheel(0, 700);
  const scrolled = await firstLine(page);
  assert.notEqual(scrolled, 'f2n1');
  await page.goBack();
  assert.equal(await firstLine(page), left);
  await page.goForward();
  assert.equal(await firstLine(page), scrolled);
  await page.reload();
  assert.equal(await firstLine(page), scrolled);
});

test('the switches and the keys go on from where the reader has scrolled to', async (t) => {
  const page = await open(t, longUpgrade(), SIDES);
  await clickInTree(page, 'f3');
  await settled(page);
  await page.mouse.move(900, 400);
  await page.mouse.wheel(0, 700);
  const line = (await settled(page)).filter((id) => id.startsWith('f3n'))[3];
  for (const key of 'sZsj') {
    await press(page, key);
    await assertDrawn(page, line);
  }
});

test('a search that finds nothing, and Tab in the toolbar, leave the reader where they were', async (t) => {
  const page = await open(t, longUpgrade(), SIDES, { address: '#f4n160' });
  const line = await firstLine(page);
  await press(page, '/');
  await page.keyboard.type('fetch§§§', { delay: 200 });
  await press(page, ['Tab', 'Tab']);
  assert.equal(await firstLine(page), line);
});

test('closing a long file from its stuck heading shows the next one', async (t) => {
  const page = await open(t, longUpgrade(), SIDES, { address: '#f2n400' });
  await settled(page);
  await page.mouse.click(700, 70);
  await assertDrawn(page, 'f3n1');
});

test('--file opens on its line', async (t) => {
  await assertDrawn(await open(t, longUpgrade(), [...SIDES, '--file', 'c.js:300']), 'f1n300');
});

test('on a phone, the button that leads back is on top', async (t) => {
  const page = await open(t, longUpgrade(), SIDES, { address: '#f2n400', viewport: { width: 390, height: 700 } });
  await settled(page);
  await page.locator('#to-top').click();
  await assertDrawn(page, 'top');
});
