// What the other scripts share: finding things, and bringing what is hidden into view.
'use strict';

const LINES = '.hunk > :is(p, ins, del):not(.mirror)';
const NOTICE_MILLISECONDS = 2500;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return Array.from(parent.querySelectorAll(selector));
}

/** The package that is shown, or a lockfile's table. */
let article = byId('top', HTMLElement);
let noticeTimer = 0;
/**
 * What is shown in spite of the switches, the earliest first.
 * @type {HTMLElement[]}
 */
const exempted = [];

/** @param {string} words */
function tell(words) {
  const notice = byId('notice', HTMLOutputElement);
  notice.value = words;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MILLISECONDS);
}

/**
 * Whether folding or code only hides it. This asks for no style, which would be slow off the screen.
 * @param {HTMLElement} element
 * @returns {boolean}
 */
function isThinnedOut({ dataset: { hide, show }, hidden }) {
  const { thinning } = document.body.dataset;
  if (show !== undefined) return Boolean(hidden) || !thinning || !show.includes(thinning);
  return Boolean(thinning && hide?.includes(thinning));
}

/**
 * @param {HTMLElement} element
 * @returns {boolean}
 */
function isInView(element) {
  const file = element.closest('.file');
  if (!(file instanceof HTMLDetailsElement)) return !element.closest('[hidden]');
  return !file.hidden && !isThinnedOut(file) && (file === element || (file.open && !isThinnedOut(element)));
}

/**
 * Shows it until the next switch.
 * @param {HTMLElement} element
 */
function exempt(element) {
  const { hide, show } = element.dataset;
  if (show !== undefined) {
    element.hidden = true;
  } else if (hide !== undefined) {
    element.dataset.exempt = hide;
    delete element.dataset.hide;
  } else {
    return;
  }
  exempted.push(element);
}

/**
 * Hides again all but the first `kept` of them, and returns those.
 * @param {number} kept
 * @returns {HTMLElement[]}
 */
function endExemptions(kept) {
  const ended = exempted.splice(kept);
  for (const element of ended) {
    if (element.dataset.exempt === undefined) {
      element.hidden = false;
    } else {
      element.dataset.hide = element.dataset.exempt;
      delete element.dataset.exempt;
    }
  }
  return ended;
}

/**
 * A lockfile's packages lie in the page as text, and cost nothing until an address leads into one.
 * @param {string} id
 */
function unpack(id) {
  const [name] = /^p\d+/.exec(id) ?? [];
  const packed = name && document.querySelector(`noscript[data-package="${name}"]`);
  if (!packed) return;
  // This is the page's own markup, in which package text is escaped already.
  const { body } = new DOMParser().parseFromString(packed.textContent, 'text/html');
  packed.replaceWith(...body.children);
}

/** @param {HTMLElement} shown */
function showArticle(shown) {
  article = shown;
  for (const other of all(document, 'main > article')) {
    other.hidden = other !== shown;
    other.classList.toggle('shown', other === shown);
  }
  document.body.classList.toggle('on-table', !shown.querySelector('.list'));
}
