import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderOf, isFirefox, lines, open, press, run, settled, visible } from './support.js';

const SIDES = ['old', 'new'];
const filler = lines(10, (index) => `keep(${index});`);

/** Its files are README.md, lib/a.js, lib/b.js and package.json, in that order. */
function upgrade() {
  const manifest = (version, scripts) => JSON.stringify({ name: 'thing', version, scripts }, null, 1);
  return folderOf({
    'old/README.md': 'Old words\n',
    'new/README.md': 'New words\n',
    'old/lib/a.js': `start(1);\n${filler}// one remark\n${filler}finish(needle, 1);\n`,
    'new/lib/a.js': `inserted();\nstart(2);\n${filler}// another remark\n${filler}finish(needle, 2);\n`,
    'old/lib/b.js': `${lines(6, (index) => `call${index}(before);\n${filler}`)}needle();\n`,
    'new/lib/b.js': `${lines(6, (index) => `call${index}(after);\n${filler}`)}needle();\nalone();\n`,
    'old/package.json': manifest('1.0.0', {}),
    'new/package.json': manifest('1.1.0', { postinstall: 'echo hello' }),
  });
}

const cursor = (page) => page.locator('.cursor').getAttribute('id');

/** What is drawn before a line's text. Firefox leaves `attr()` in a computed style as it is. */
const gutter = (page, id) =>
  page.locator(id).evaluate((line) => {
    const content = ['::before', '::after'].map((part) => getComputedStyle(line, part).content).join('');
    return content.replaceAll(/attr\(([\w-]+)\)|"(.*?)"| /g, (_, name, text) => (name ? line.getAttribute(name) : text) ?? '');
  });

test('the diff can be read with scripts off', async (t) => {
  const page = await open(t, upgrade(), [...SIDES, '--fold', '--code-only'], { address: '#f1', javaScriptEnabled: false });
  assert.equal(await visible(page, '#f1n1').textContent(), 'New words');
  assert.equal(await page.locator('.banner h2').textContent(), 'Potentially problematic release');
  assert.equal(await page.locator('#toolbar').isVisible(), false);
  await page.locator('.list a', { hasText: 'lib/a.js' }).dispatchEvent('click');
  await settled(page);
  assert.equal(await visible(page, '#f2n2').textContent(), 'start(2);');
  await page.locator('#f2 > summary').dispatchEvent('click');
  assert.equal(await page.locator('#f2n2').isVisible(), false);
});

test('a replaced line faces its old one, and unified has both numbers and a sign', async (t) => {
  const page = await open(t, upgrade(), SIDES, { address: '#f2' });
  await page.locator('#f2 .split').first().waitFor();
  const box = (id) => page.locator(id).boundingBox();
  assert.equal((await box('#f2o1')).y, (await box('#f2n2')).y);
  assert.ok((await box('#f2o1')).x < (await box('#f2n2')).x);
  await press(page, 's');
  await page.locator('#f2 .split').first().waitFor({ state: 'detached' });
  assert.ok((await box('#f2o1')).y < (await box('#f2n1')).y);
  assert.equal(await gutter(page, '#f2n3'), '23  ');
  assert.match(await gutter(page, '#f2n2'), /2 \+$/);
});

test('keys move by change, line, file and finding', async (t) => {
  const page = await open(t, upgrade(), SIDES, { viewport: { width: 1000, height: 700 } });
  await press(page, '}}');
  assert.equal(await cursor(page), 'f2');
  await press(page, ']]');
  assert.equal(await cursor(page), 'f2o12');
  await press(page, 'jjk');
  assert.equal(await cursor(page), 'f2n13');
  await press(page, '!');
  assert.match(await page.locator('.cursor').textContent(), /high install-hook/);
  await press(page, '?');
  assert.match(await page.locator('#help').innerText(), /next finding/);
});

test('the switches hide what the program counts, and a gap opens', async (t) => {
  const folder = upgrade();
  const page = await open(t, folder, SIDES, { viewport: { width: 1000, height: 6000 } });
  for (const [keys, flags] of [['z', ['--fold']], ['Z', ['--fold', '--code-only']], ['z', ['--code-only']], ['Z', []]]) {
    await press(page, keys);
    const { totals } = JSON.parse(await run(folder, ...SIDES, ...flags, '--format', 'json')).packages[0];
    assert.equal(await visible(page, 'ins, del').count(), totals.added + totals.removed - totals.folded - totals.set_aside);
  }
  await press(page, 'z');
  assert.deepEqual(await visible(page, '#f3 button').allTextContents(), ['⋯ 12 lines folded ⋯']);
  await visible(page, '#f3 button').click();
  assert.equal(await visible(page, '#f3 :is(ins, del)').count(), 13);
});

test('search keeps to its scope, and reaches a folded line', async (t) => {
  const page = await open(t, upgrade(), [...SIDES, '--fold']);
  const found = (text) => page.locator('#found', { hasText: text }).waitFor();
  await press(page, '/');
  await page.keyboard.type('needle');
  await found('1/3');
  await page.selectOption('#scope', { label: 'added' });
  await found('1/1');
  await page.fill('#search', 'call3(');
  await page.locator('#f3n37.cursor').waitFor();
  assert.equal(await page.evaluate(() => CSS.highlights.get('current-match').size), 1);
});

test('the filter narrows the list, the tree and the files', async (t) => {
  const page = await open(t, upgrade(), SIDES);
  await page.fill('#filter', 'LIB/');
  assert.equal(await page.locator('#filtered').textContent(), '2 of 4');
  assert.deepEqual(await visible(page, '.file h3').allTextContents(), ['lib/a.js', 'lib/b.js']);
  assert.equal(await visible(page, 'nav a:not(.overview, .skip)').count(), 2);
});

test('every line has an address, even a folded one or the old side of an unchanged one', async (t) => {
  const page = await open(t, upgrade(), [...SIDES, '--fold', '--code-only'], { address: '#f1n1' });
  assert.equal(await visible(page, '.cursor').textContent(), 'New words');
  await page.evaluate(() => location.assign('#f2o2'));
  await page.locator('#f2n3.cursor').waitFor();
  await page.locator('#f2n2').click({ position: { x: 20, y: 8 } });
  assert.match(page.url(), /#f2n2$/);
});

test('search takes text as it is typed, unless the switch is on', async (t) => {
  const page = await open(t, upgrade(), SIDES);
  const found = (text) => page.locator('#found', { hasText: text }).waitFor();
  await page.fill('#search', 'finish(needle, 2)');
  await found('1/1');
  await page.fill('#search', 'call[12]');
  await found('no matches');
  await page.check('#regex');
  await found('1/4');
  await page.locator('#search').press('Enter');
  await found('2/4');
  await page.fill('#filter', 'a.js');
  await found('no matches in 1 filtered file');
});

test('search finds a word wherever a long line is split', async (t) => {
  const folder = folderOf({ 'old/a.txt': '', 'new/a.txt': `${'needles'.repeat(3000)}\n` });
  const page = await open(t, folder, SIDES);
  await page.fill('#search', 'needles');
  await page.locator('#found', { hasText: '1/3000' }).waitFor();
});

test('what the first letters unfolded folds again', async (t) => {
  const page = await open(t, upgrade(), [...SIDES, '--fold']);
  await page.fill('#search', 'call3');
  await page.locator('#f3 .cursor').waitFor();
  assert.equal(await visible(page, '#f3 button').count(), 0);
  await page.fill('#search', 'inserted');
  await page.locator('#f2n1.cursor').waitFor();
  assert.equal(await page.locator('#f3 button:not([hidden])').first().textContent(), '⋯ 12 lines folded ⋯');
  assert.equal(await page.locator('#f3 button[hidden]').count(), 0);
});

test('a phone needs no sideways scrolling', async (t) => {
  const folder = folderOf({ 'old/a': '', [`new/${'long'.repeat(40)}.js`]: `${'wide'.repeat(100)}\n` });
  const page = await open(t, folder, SIDES, { viewport: { width: 360, height: 700 } });
  assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth), 0);
});

test('dark is dark', { skip: isFirefox && 'its driver cannot set the colour scheme' }, async (t) => {
  const page = await open(t, upgrade(), SIDES, { colorScheme: 'dark' });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), 'rgb(11, 14, 20)');
});

test('markup in every field stays text, and the policy stops what is added', async (t) => {
  const markup = (field) => `"'><x-${field} id=top><img src=x onerror=alert(1)><!--`;
  const manifest = {
    name: markup('name'),
    version: markup('version'),
    license: markup('licence'),
    main: 'index.js',
    bin: { [markup('bin')]: 'index.js' },
    scripts: { postinstall: markup('script') },
    dependencies: { [markup('dependency')]: markup('range') },
  };
  const folder = folderOf({
    'old/package.json': '{"name": "a", "version": "1.0.0", "license": "MIT", "main": "index.js"}',
    '.gitconfig': '[user]\nname = Ada\nemail = ada@example.invalid\n',
    'old/index.js': `function f() { // ${markup('heading')}\n${' 0;\n'.repeat(9)}}\nexports[${JSON.stringify(markup('export'))}] = 1;\n`,
    'new/package.json': JSON.stringify(manifest),
    'new/index.js': `function f() { // ${markup('heading')}\n${' 0;\n'.repeat(9)}}\nprocess.env[${JSON.stringify(markup('variable'))}];\n`,
    'new/CHANGELOG.md': `${markup('changelog')}\n`,
    [`new/${markup('folder')}/${markup('file')}.html`]: `</script></style></title>${markup('content')}\u202e\n`,
  });
  await run(folder, ...SIDES, '--approve', markup('reason'));
  const page = await open(t, folder, SIDES);
  const text = await page.locator('body').textContent();
  for (const field of ['name', 'version', 'licence', 'script', 'dependency', 'range', 'heading', 'changelog', 'folder', 'file', 'content', 'reason']) {
    assert.ok(text.includes(markup(field)), field);
  }
  assert.ok(text.includes('<U+202E>'));
  const tags = await page.evaluate(() => Array.from(document.querySelectorAll('*'), (element) => element.localName));
  assert.deepEqual(tags.filter((tag) => tag.startsWith('x-') || tag === 'img' || tag === 'script'), ['script']);
  assert.deepEqual(page.trouble, []);

  const hasRun = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.hasRun = true' }));
    return window.hasRun;
  });
  assert.equal(hasRun, undefined);
  await settled(page);
  assert.match(page.trouble.splice(0).join(), /Content.Security.Policy/);
});
