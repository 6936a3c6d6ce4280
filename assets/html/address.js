// Addresses, and the place that Back, Forward and a reload return to.

/**
 * An element, and how far from the top of the screen it stands. An offset in the page would not do, since what is not
 * laid out has only a guessed height.
 * @typedef {{ id: string, top: number }} Place
 */

const RESTING_MILLISECONDS = 100;
let restingTimer = 0;

/**
 * @param {string} id
 * @returns {HTMLElement | undefined}
 */
function addressed(id) {
  unpack(id);
  const [, file, side, number] = /^(\w*f\d+)([on])(\d+)$/.exec(id) ?? [];
  // An unchanged line has the id of its new side alone.
  const line = document.getElementById(id) ?? (file && document.querySelector(`#${file} p[id][data-${side}="${number}"]`));
  if (line instanceof HTMLElement) return line;
  const whole = document.getElementById(file);
  if (whole) tell(`Line ${number} is not in this page`);
  return whole ?? undefined;
}

/** @param {HTMLElement} element */
function takeAddress(element) {
  if (element.id) history.replaceState(history.state, '', `#${element.id}`);
}

/**
 * Itself if it has an id, else the next line that has one, else what holds it.
 * @param {Element} element
 * @returns {Element}
 */
function nearestAddressed(element) {
  let line = element.matches('.hunk > *') ? element : null;
  while (line instanceof HTMLElement && !(line.id && isInView(line))) line = line.nextElementSibling;
  return line ?? element.closest('[id]') ?? article;
}

/**
 * @param {Element} element
 * @returns {Place}
 */
function placeOf(element) {
  const anchor = nearestAddressed(element);
  return { id: anchor.id, top: anchor.getBoundingClientRect().top };
}

/**
 * @param {HTMLElement} anchor
 * @param {number} top
 */
function holdAt(anchor, top) {
  keepInView(() => scrollBy(0, anchor.getBoundingClientRect().top - top));
  markInTree(anchor);
}

function rememberPlace() {
  clearTimeout(restingTimer);
  history.replaceState(placeOf(atTopOfScreen() ?? article), '');
}

function rememberPlaceAtRest() {
  clearTimeout(restingTimer);
  restingTimer = setTimeout(() => {
    rememberPlace();
    markInTree(here());
  }, RESTING_MILLISECONDS);
}

/** @returns {boolean} False if this step of the history has none. */
function returnToPlace() {
  const place = /** @type {Place | null} */ (history.state);
  const anchor = place && document.getElementById(place.id);
  if (!place || !anchor || !article.contains(anchor)) return false;
  reveal(anchor);
  holdAt(anchor, place.top);
  return true;
}

/** @returns {string} One that works for a colleague who has the same file, wherever that lies. */
function shareableAddress() {
  return location.protocol === 'file:' ? `${location.pathname.split('/').at(-1)}${location.hash}` : location.href;
}
