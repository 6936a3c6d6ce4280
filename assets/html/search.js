// Searches the lines of the files that the filter leaves, folded ones too.

/** @typedef {{ line: HTMLElement, start: number, end: number }} Match */

const MOST_MATCHES = 100000;
/** Those on either side of the current one, which is more than a screen holds. */
const MARKED_MATCHES = 300;

const searchField = byId('search', HTMLInputElement);
const scopeField = byId('scope', HTMLSelectElement);
/** @type {Match[]} */
let matches = [];
let currentMatch = 0;

/**
 * A regular expression, or plain text while it is not a valid one. Case counts once a capital is typed.
 * @param {string} typed
 * @returns {RegExp}
 */
function queryOf(typed) {
  const flags = /\p{Lu}/u.test(typed.replaceAll(/\\./g, '')) ? 'g' : 'gi';
  try {
    return new RegExp(typed, flags);
  } catch {
    return new RegExp(typed.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);
  }
}

function findMatches() {
  matches = [];
  if (!searchField.value) return;
  const query = queryOf(searchField.value);
  for (const line of all(article, `.file:not([hidden]) > .hunk > :is(${scopeField.value}):not(.mirror)`)) {
    for (const { index, 0: text } of line.textContent.matchAll(query)) {
      if (text) matches.push({ line, start: index, end: index + text.length });
      if (matches.length === MOST_MATCHES) return;
    }
  }
}

/** Goes to the first match from where the reader is. */
function search() {
  findMatches();
  const lines = matches.map(({ line }) => line);
  showMatch(countBefore(lines, here()));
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
  if (matches.length === 0) return 'no matches';
  return `${currentMatch + 1}/${matches.length}${matches.length === MOST_MATCHES ? '+' : ''}`;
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
