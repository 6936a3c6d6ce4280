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

/** @type {{ meaning: string, keys: Record<string, () => void> }[]} */
const BINDINGS = [
  { meaning: 'line down, up', keys: { j: () => step(STOPS, 1, 'nearest'), k: () => step(STOPS, -1, 'nearest') } },
  { meaning: 'next, previous change', keys: { ']': () => stepToChange(1), '[': () => stepToChange(-1) } },
  { meaning: 'next, previous file', keys: { '}': () => stepToFile(1), '{': () => stepToFile(-1) } },
  { meaning: 'top, bottom', keys: { g: () => scrollToOffset(0), G: () => scrollToOffset(Number.MAX_SAFE_INTEGER) } },
  { meaning: 'next finding', keys: { '!': stepToFinding } },
  { meaning: 'open a package or a gap; close a file', keys: { Enter: openAtCursor } },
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
  step(`.file, ${TABLE_ROWS}`, direction, document.body.classList.contains('on-table') ? 'nearest' : 'start');
}

/** After the last comes the first. */
function stepToFinding() {
  const selector = `.finding, ${TABLE_ROWS}:has(.high, .medium, .low)`;
  const next = neighbour(selector, 1) ?? all(article, selector).at(0);
  if (next) {
    moveTo(next, 'center');
  } else {
    tell('No finding is in a file');
  }
}

function openAtCursor() {
  if (!cursor?.checkVisibility()) return;
  const opener = cursor.matches('button') ? cursor : cursor.querySelector('summary, th a');
  if (opener instanceof HTMLElement) opener.click();
}

/** @param {HTMLInputElement} field */
function type(field) {
  field.focus({ preventScroll: true });
  field.select();
}

async function copyAddress() {
  const place = here().closest('[id]');
  if (place instanceof HTMLElement) takeAddress(place);
  // The address alone, since the file's path on this machine is of no use to a colleague.
  const address = location.protocol === 'file:' ? location.hash : location.href;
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
  } else if (scrollY > 0) {
    scrollToOffset(0);
  } else {
    location.hash = 'top';
  }
}

/** The reader's place stays on the screen. */
function applySwitches() {
  const place = here();
  const letters = foldSwitch.checked ? ['f', 'b'] : ['', 'z'];
  const thinning = letters[Number(codeOnlySwitch.checked)];
  if (thinning !== (document.body.dataset.thinning ?? '')) endExemptions();
  document.body.dataset.thinning = thinning;
  rearrangeAll();
  const file = place.closest('.file');
  if (!(file instanceof HTMLElement && place instanceof HTMLElement)) return;
  arrange(file);
  const kept = place.isConnected && isInView(place) ? place : file;
  keepInView(() => kept.scrollIntoView({ block: kept === file ? 'start' : 'center' }));
}

function followAddress() {
  const target = addressed() ?? byId('top', HTMLElement);
  const owner = target.closest('article');
  if (owner && (owner !== article || !article.classList.contains('shown'))) {
    const left = article;
    filters.set(left, filterField.value);
    showArticle(owner);
    filterField.value = filters.get(owner) ?? '';
    searchField.value = '';
    applyFilter();
    search();
    rearrangeAll();
    const row = owner.querySelector(`${TABLE_ROWS}:has(a[href="#${left.id}"])`);
    if (row instanceof HTMLElement && target === owner) return moveTo(row, 'center');
  }
  if (typeof history.state === 'number') return scrollToOffset(history.state);
  if (target !== owner) return moveTo(target, target.matches('details') ? 'start' : 'center');
  scrollToOffset(0);
  markInTree(null);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (isShortcut || help.open || !(target instanceof HTMLElement)) return;
  if (target.matches('input[type=search], select')) {
    if (key === 'Enter' || key === 'Escape') target.blur();
    if (key === 'Escape' && target === searchField) goBack();
    return;
  }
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
  } else if (target.closest('a')?.hash === location.hash) {
    // The browser reports no change of address.
    history.replaceState(null, '');
    followAddress();
  } else if (target.closest('a')) {
    // For the way back.
    history.replaceState(scrollY, '');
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
  searchField.addEventListener('input', () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(search, TYPING_MILLISECONDS);
  });
  scopeField.addEventListener('change', search);
  filterField.addEventListener('input', () => {
    applyFilter();
    search();
  });
  byId('show-help', HTMLButtonElement).addEventListener('click', () => help.showModal());
  byId('previous-match', HTMLButtonElement).addEventListener('click', () => showMatch(currentMatch - 1));
  byId('next-match', HTMLButtonElement).addEventListener('click', () => showMatch(currentMatch + 1));
  byId('to-top', HTMLButtonElement).addEventListener('click', () => scrollToOffset(0));
  for (const kind of ['wheel', 'touchstart', 'pointerdown', 'keydown']) addEventListener(kind, letGo, { passive: true });
  addEventListener('pointerdown', chooseSide);
  addEventListener('keydown', onKey);
  addEventListener('click', onClick);
  addEventListener('hashchange', followAddress);
  addEventListener('scrollend', () => markInTree(here()));
  listKeys();
  // An offset means nothing after a reload, when most heights are guesses again.
  history.scrollRestoration = 'manual';
  history.replaceState(null, '');
  followAddress();
}

start();
