// Ties keys, switches and clicks to what they do, and starts the page.

/** With less room the page opens unified. */
const SPLIT_PIXELS = 1400;
const TYPING_MILLISECONDS = 120;

const foldSwitch = byId('fold', HTMLInputElement);
const codeOnlySwitch = byId('code-only', HTMLInputElement);
const help = byId('help', HTMLDialogElement);
/**
 * What was typed for each package, and for the table.
 * @type {Map<HTMLElement, string>}
 */
const filters = new Map();
let typingTimer = 0;
/** @type {Element | null} */
let lastRow = null;

/** @type {{ meaning: string, keys: Record<string, () => void> }[]} */
const BINDINGS = [
  { meaning: 'line down, up', keys: { j: () => step(STOPS, 1, 'nearest'), k: () => step(STOPS, -1, 'nearest') } },
  { meaning: 'next, previous change', keys: { ']': () => stepToChange(1), '[': () => stepToChange(-1) } },
  { meaning: 'next, previous file', keys: { '}': () => stepToFile(1), '{': () => stepToFile(-1) } },
  { meaning: 'top, bottom', keys: { g: () => goToEnd(0), G: () => goToEnd(Number.MAX_SAFE_INTEGER) } },
  { meaning: 'next finding', keys: { '!': stepToFinding } },
  { meaning: 'open a package, its places or a gap; close a file', keys: { Enter: openAtCursor } },
  { meaning: 'search', keys: { '/': () => type(searchField.checkVisibility() ? searchField : filterField) } },
  { meaning: 'next, previous match', keys: { n: () => showMatch(currentMatch + 1), N: () => showMatch(currentMatch - 1) } },
  { meaning: 'filter', keys: { f: () => type(filterField) } },
  { meaning: 'fold repeats, code only', keys: { z: () => foldSwitch.click(), Z: () => codeOnlySwitch.click() } },
  { meaning: 'split or unified', keys: { s: () => splitSwitch.click() } },
  { meaning: 'hide or show the tree', keys: { t: () => document.body.classList.toggle('no-tree') } },
  { meaning: 'copy the address of the line', keys: { y: copyAddress } },
  { meaning: 'end the search; overview; table', keys: { Escape: goBack } },
  { meaning: 'this help', keys: { '?': () => help.showModal() } },
];

/** @param {1 | -1} direction */
function stepToChange(direction) {
  step('.hunk > :is(ins, del)', direction, 'center', startsChange);
}

/** @param {1 | -1} direction */
function stepToFile(direction) {
  step(`.file, ${ROWS}`, direction, document.body.classList.contains('on-table') ? 'nearest' : 'start');
}

/** @param {number} offset */
function goToEnd(offset) {
  dropCursor();
  scrollToOffset(offset);
}

/** After the last comes the first. */
function stepToFinding() {
  const selector = `.finding, :is(${ROWS}):has(.high, .medium, .low)`;
  const next = neighbour(selector, 1) ?? all(article, selector).find(isInView);
  if (next) {
    moveTo(next, 'center');
  } else {
    tell('No finding is in a file');
  }
}

function openAtCursor() {
  if (!cursor || cursor !== here()) return;
  const opener = cursor.matches('button') ? cursor : (cursor.querySelector(':scope > summary, th a') ?? cursor.querySelector('summary'));
  if (opener instanceof HTMLElement) opener.click();
}

/** @param {HTMLInputElement} field */
function type(field) {
  field.focus({ preventScroll: true });
  field.select();
}

async function copyAddress() {
  const place = nearestAddressed(here());
  if (place instanceof HTMLElement) takeAddress(place);
  const address = shareableAddress();
  try {
    await navigator.clipboard.writeText(address);
    tell(`Copied ${address}`);
  } catch {
    tell(`The browser allows no copying. The address is ${address}`);
  }
}

function goBack() {
  if (searchField.value) {
    searchField.value = '';
    search();
  } else if (filterField.value) {
    endFilter();
  } else if (scrollY > 0) {
    scrollToOffset(0);
  } else {
    rememberPlace();
    location.hash = 'top';
  }
}

function narrow() {
  applyFilter();
  search();
}

function endFilter() {
  filterField.value = '';
  narrow();
}

/** The reader's line stays where it is, or else the nearest that is still shown. */
function applySwitches() {
  const anchor = nearestAddressed(here());
  const { top } = anchor.getBoundingClientRect();
  const letters = foldSwitch.checked ? ['f', 'b'] : ['', 'z'];
  const thinning = letters[Number(codeOnlySwitch.checked)];
  if (thinning !== (document.body.dataset.thinning ?? '')) endExemptions(0);
  document.body.dataset.thinning = thinning;
  rearrangeAll();
  const file = anchor.closest('.file');
  if (!file) return;
  arrange(file);
  const shown = all(article, `.file, ${LINES}, .hunk > button`).filter(isInView);
  const kept = shown[countBefore(shown, anchor)] ?? shown.at(-1);
  if (kept) holdAt(kept, kept === anchor ? top : Math.max(top, READING_PIXELS));
}

/** @param {HTMLElement} shown */
function enterArticle(shown) {
  filters.set(article, filterField.value);
  showArticle(shown);
  filterField.value = filters.get(shown) ?? '';
  searchField.value = '';
  narrow();
  rearrangeAll();
}

function followAddress() {
  clearTimeout(restingTimer);
  const id = location.hash.slice(1) || document.querySelector('[data-start]')?.getAttribute('data-start');
  const target = addressed(id ?? 'top') ?? byId('top', HTMLElement);
  const left = article;
  const owner = target.closest('article');
  if (owner && !owner.classList.contains('shown')) enterArticle(owner);
  const isReturn = history.state !== null;
  const row = target === owner && left !== owner ? rowOf(left) : undefined;
  if (row) moveTo(row, 'center');
  if (target !== owner) moveTo(target, target.matches('details') ? 'start' : 'center');
  if (isReturn && returnToPlace()) return;
  if (target === owner && !row) {
    scrollToOffset(0);
    markInTree(null);
  }
}

/**
 * The row that the reader left by, else the first that leads to the package.
 * @param {HTMLElement} left
 * @returns {HTMLElement | undefined}
 */
function rowOf(left) {
  const rows = all(article, `:is(${ROWS}):has(a[href="#${left.id}"])`).filter(isInView);
  return rows.find((row) => row === lastRow) ?? rows.at(0);
}

/**
 * @param {HTMLElement} field
 * @param {KeyboardEvent} event
 */
function onKeyInField(field, { key, shiftKey }) {
  if (key === 'Enter' && field === searchField) {
    if (typingTimer) searchNow();
    else showMatch(currentMatch + (shiftKey ? -1 : 1));
    endTyping();
  } else if (key === 'Enter' || key === 'Escape') {
    field.blur();
    if (key === 'Escape' && field === searchField && searchField.value) goBack();
    if (key === 'Escape' && field === filterField) endFilter();
  }
}

function searchNow() {
  clearTimeout(typingTimer);
  typingTimer = 0;
  search();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (isShortcut || help.open || !(target instanceof HTMLElement)) return;
  if (target.matches('input[type=search], select')) return onKeyInField(target, event);
  const action = BINDINGS.find(({ keys }) => Object.hasOwn(keys, key))?.keys[key];
  if (!action || (key === 'Enter' && target.matches('a, button, summary'))) return;
  event.preventDefault();
  // Enter is to act on the cursor from now on.
  target.blur();
  action();
}

/** @param {MouseEvent} event */
function onClick({ target, offsetX }) {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches('.hunk > button')) {
    openGap(target);
  } else if (target.closest('a')) {
    lastRow = target.closest(ROWS) ?? lastRow;
    // For the same address the browser reports no change.
    if (target.closest('a')?.hash !== location.hash) return rememberPlace();
    history.replaceState(null, '');
    followAddress();
  } else if (target.closest('.file[open] > summary')) {
    // Its heading may be stuck to the top, far below where the file begins.
    const file = /** @type {HTMLElement} */ (target.closest('.file'));
    holdAt(file, Math.max(file.getBoundingClientRect().top, target.closest('summary')?.getBoundingClientRect().top ?? 0));
  } else if (target.matches('.hunk > *') && offsetX < parseFloat(getComputedStyle(target).paddingLeft)) {
    const line = target.matches('.mirror') ? target.nextElementSibling : target;
    if (!(line instanceof HTMLElement && line.id)) return;
    moveTo(line, 'nearest');
    takeAddress(line);
  }
}

function listKeys() {
  for (const { meaning, keys } of BINDINGS) {
    const term = Object.assign(document.createElement('dt'), { textContent: Object.keys(keys).join(' ') });
    help.querySelector('dl')?.append(term, Object.assign(document.createElement('dd'), { textContent: meaning }));
  }
}

function start() {
  const { thinning } = document.body.dataset;
  foldSwitch.checked = thinning === 'f' || thinning === 'b';
  codeOnlySwitch.checked = thinning === 'z' || thinning === 'b';
  splitSwitch.checked = innerWidth >= SPLIT_PIXELS;
  for (const control of [foldSwitch, codeOnlySwitch, splitSwitch]) control.addEventListener('change', applySwitches);
  searchField.addEventListener('blur', endTyping);
  searchField.addEventListener('input', () => {
    beginTyping();
    clearTimeout(typingTimer);
    typingTimer = setTimeout(searchNow, TYPING_MILLISECONDS);
  });
  for (const control of [scopeField, regexSwitch]) control.addEventListener('change', search);
  for (const control of [filterField, kindField]) control.addEventListener('input', narrow);
  byId('show-help', HTMLButtonElement).addEventListener('click', () => help.showModal());
  byId('previous-match', HTMLButtonElement).addEventListener('click', () => showMatch(currentMatch - 1));
  byId('next-match', HTMLButtonElement).addEventListener('click', () => showMatch(currentMatch + 1));
  byId('to-top', HTMLButtonElement).addEventListener('click', () => scrollToOffset(0));
  for (const kind of ['wheel', 'touchstart', 'pointerdown', 'keydown']) addEventListener(kind, letGo, { passive: true });
  addEventListener('pointerdown', chooseSide);
  addEventListener('keydown', onKey);
  addEventListener('click', onClick);
  addEventListener('hashchange', followAddress);
  addEventListener('scroll', rememberPlaceAtRest, { passive: true });
  listKeys();
  history.scrollRestoration = 'manual';
  followAddress();
}

start();
