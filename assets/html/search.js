// Searches the lines of the files that the filter leaves, folded ones too.

/** @typedef {{ line: HTMLElement, start: number, end: number }} Match */

const MOST_MATCHES = 100000;
/** Those on either side of the current one, which is more than a screen holds. */
const MARKED_MATCHES = 300;

const searchField = byId('search', HTMLInputElement);
const scopeField = byId('scope', HTMLSelectElement);
const regexSwitch = byId('regex', HTMLInputElement);
/** @type {Match[]} */
let matches = [];
let currentMatch = 0;

/** Where the exemptions begin and end that the latest search made by itself. */
let ownExemptions = { start: 0, end: 0 };
/**
 * Where the reader was before the first letter, for as long as they only type.
 * @type {{ element: Element, place: Place } | undefined}
 */
let searchOrigin;

/**
 * Case counts once a capital is typed.
 * @returns {RegExp | undefined} Nothing for an expression that is not valid.
 */
function query() {
  const typed = searchField.value;
  const source = regexSwitch.checked ? typed : typed.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  try {
    return new RegExp(source, /\p{Lu}/u.test(source.replaceAll(/\\./g, '')) ? 'g' : 'gi');
  } catch {
    return undefined;
  }
}

/**
 * Each line with all its parts. A long one has several, and only the first has an id.
 * @returns {HTMLElement[][]}
 */
function searchedLines() {
  /** @type {HTMLElement[][]} */
  const lines = [];
  /** @type {Record<string, HTMLElement[]>} */
  const latest = {};
  for (const part of all(article, `.file:not([hidden]) > .hunk > :is(${scopeField.value}):not(.mirror)`)) {
    if (part.id) lines.push((latest[part.localName] = []));
    latest[part.localName]?.push(part);
  }
  return lines;
}

function findMatches() {
  matches = [];
  const wanted = searchField.value && query();
  if (!wanted) return;
  for (const parts of searchedLines()) {
    const texts = parts.map((part) => part.textContent);
    let [part, before] = [0, 0];
    for (const { index, 0: text } of texts.join('').matchAll(wanted)) {
      if (!text) continue;
      while (index >= before + texts[part].length) before += texts[part++].length;
      // One that runs over a seam is marked up to there.
      matches.push({ line: parts[part], start: index - before, end: Math.min(index - before + text.length, texts[part].length) });
      if (matches.length === MOST_MATCHES) return;
    }
  }
}

/** What the first letters unfolded folds again, unless the reader has opened more since. */
function refold() {
  const isUntouched = exempted.length === ownExemptions.end;
  const ended = isUntouched ? endExemptions(ownExemptions.start) : [];
  for (const file of new Set(ended.map((element) => element.closest('.file')))) {
    if (file) rearrange(file);
  }
}

/** Goes to the first match from where the reader is. */
function search() {
  const from = searchOrigin?.element ?? here();
  if (searchField.value) refold();
  const start = exempted.length;
  findMatches();
  showMatch(countBefore(matches.map(({ line }) => line), from));
  ownExemptions = { start, end: exempted.length };
  if (searchOrigin && searchField.value && matches.length === 0) returnToOrigin(searchOrigin.place);
}

function beginTyping() {
  searchOrigin ??= { element: here(), place: placeOf(here()) };
}

function endTyping() {
  searchOrigin = undefined;
}

/**
 * The first letters may have matched elsewhere.
 * @param {Place} place
 */
function returnToOrigin({ id, top }) {
  const anchor = byId(id, HTMLElement);
  dropCursor();
  holdAt(anchor, top);
}

/** @param {number} index */
function showMatch(index) {
  currentMatch = matches.length > 0 ? (index + matches.length) % matches.length : 0;
  const current = matches.slice(currentMatch, currentMatch + 1);
  for (const { line } of current) moveTo(line, 'center');
  const near = matches.slice(Math.max(0, currentMatch - MARKED_MATCHES), currentMatch + MARKED_MATCHES);
  CSS.highlights.set('match', new Highlight(...near.map(rangeOf)));
  CSS.highlights.set('current-match', new Highlight(...current.map(rangeOf)));
  byId('found', HTMLOutputElement).value = tally();
}

/** @returns {string} */
function tally() {
  if (!searchField.value) return '';
  if (!query()) return 'not a valid expression';
  const left = all(article, '.file:not([hidden])').length;
  const scope = article.querySelector('.file[hidden]') ? ` in ${left} filtered ${left === 1 ? 'file' : 'files'}` : '';
  if (matches.length === 0) return `no matches${scope}`;
  return `${currentMatch + 1}/${matches.length}${matches.length === MOST_MATCHES ? '+' : ''}${scope}`;
}

/**
 * A static range outlasts the rearranging of its line, which a live one does not.
 * @param {Match} match
 * @returns {StaticRange}
 */
function rangeOf({ line, start, end }) {
  const [startContainer, startOffset] = pointIn(line, start);
  const [endContainer, endOffset] = pointIn(line, end);
  return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
}

/**
 * @param {HTMLElement} line
 * @param {number} offset In all its text.
 * @returns {[Node, number]}
 */
function pointIn(line, offset) {
  const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  let rest = offset;
  for (let text = texts.nextNode(); text instanceof Text; text = texts.nextNode()) {
    if (rest <= text.length) return [text, rest];
    rest -= text.length;
  }
  return [line, 0];
}
