// Prints the median milliseconds from opening a page until it has drawn the answer to a key.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const RUNS = 5;

const { chromium } = createRequire(new URL('../tests/page/', import.meta.url))('playwright-core');
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
const times = [];
while (times.length < RUNS) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const began = performance.now();
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.keyboard.press('}');
  await page.waitForFunction(() => document.querySelector('.cursor'));
  times.push(performance.now() - began);
  await page.close();
}
await browser.close();
console.log(times.sort((one, other) => one - other)[RUNS >> 1]);
