// The reader's place, and moving it.

const TABLE_ROWS = '.packages > table > tbody';
const ROWS = `.entry, ${TABLE_ROWS}`;
const SETTLING_FRAMES = 10;
const STOPS = `${LINES}:not(.faced), .hunk > button, ${ROWS}`;
/** Just under the toolbar and a file's heading. */
const READING_PIXELS = 110;

/** @type {HTMLElement | undefined} */
let cursor;
let scrollRequest = 0;

/**
 * Shows the lines that a gap counts, which may run on into later hunks.
 * @param {HTMLElement} gap
 */
function openGap(gap) {
  const file = gap.closest('.file');
  if (!file) return;
  const rows = all(file, '.hunk').flatMap((hunk) => [hunk, ...unifiedRows(hunk)]);
  for (const row of rows.slice(rows.indexOf(gap) + 1)) {
    if (!isThinnedOut(row) && !row.matches('.hunk')) break;
    if (!row.matches('button')) exempt(row);
  }
  exempt(gap);
  rearrange(file);
}

/**
 * Opens whatever hides it.
 * @param {HTMLElement} element
 */
function reveal(element) {
  for (let outer = /** @type {HTMLElement | null} */ (element); outer; outer = outer.parentElement) {
    if (outer instanceof HTMLDetailsElement && !element.matches('.entry')) outer.open = true;
    if (outer.matches(`.file, ${ROWS}`)) outer.hidden = false;
  }
  const file = element.closest('.file');
  if (!(file instanceof HTMLElement)) return;
  exempt(file);
  if (element !== file && isThinnedOut(element)) {
    const rows = all(file, '.hunk').flatMap(unifiedRows);
    const gap = rows.slice(0, rows.indexOf(element)).findLast((row) => row.matches('button') && !isThinnedOut(row));
    if (gap) openGap(gap);
  }
  arrange(file);
}

/**
 * @param {HTMLElement} element
 * @param {ScrollLogicalPosition} block
 */
function moveTo(element, block) {
  reveal(element);
  dropCursor();
  cursor = element;
  element.classList.add('cursor');
  const handle = element.matches('.entry') ? element.firstElementChild : element;
  keepInView(() => handle?.scrollIntoView({ block }));
  markInTree(element);
}

/**
 * What comes near the screen gets its true height only then, which moves all below it. So this scrolls again
 * for some frames, unless the reader takes over.
 * @param {() => void} scroll
 */
function keepInView(scroll) {
  let framesLeft = SETTLING_FRAMES;
  let height = 0;
  const again = () => {
    scroll();
    const isSettled = height === document.body.scrollHeight;
    height = document.body.scrollHeight;
    framesLeft = isSettled ? framesLeft - 1 : SETTLING_FRAMES;
    if (framesLeft > 0) scrollRequest = requestAnimationFrame(again);
  };
  letGo();
  again();
}

function letGo() {
  cancelAnimationFrame(scrollRequest);
}

function dropCursor() {
  cursor?.classList.remove('cursor');
  cursor = undefined;
}

/** @param {number} top */
function scrollToOffset(top) {
  keepInView(() => scrollTo(0, top));
}

/** @param {Element | null} element */
function markInTree(element) {
  const id = element?.closest('.file')?.id ?? article.id;
  const link = article.querySelector(`nav a[href="#${id}"]`);
  if (!link || link.ariaCurrent) return;
  article.querySelector('nav [aria-current]')?.removeAttribute('aria-current');
  link.ariaCurrent = 'true';
  const tree = link.closest('nav');
  const below = link.getBoundingClientRect().top - (tree?.getBoundingClientRect().top ?? 0);
  if (tree && link.checkVisibility() && (below < 0 || below > tree.clientHeight - 30)) {
    tree.scrollTop += below - tree.clientHeight / 2;
  }
}

/**
 * The first line, file or row that is drawn there. Between two, the next one.
 * @returns {Element | null}
 */
function atTopOfScreen() {
  const content = article.querySelector('.content')?.getBoundingClientRect();
  for (let y = READING_PIXELS; content && y < 2 * READING_PIXELS; y += 10) {
    const [drawn] = document.elementsFromPoint(content.left + content.width * 0.75, y);
    const found = drawn?.closest(`.hunk > *, .file, ${ROWS}`);
    if (found) return found;
  }
  return null;
}

/**
 * The cursor, unless the reader has scrolled its start off the screen.
 * @returns {Element}
 */
function here() {
  const box = cursor?.getBoundingClientRect();
  const isOnScreen = box && box.height > 0 && box.top >= 0 && box.top < innerHeight;
  return (isOnScreen ? cursor : atTopOfScreen()) ?? article;
}

/**
 * How many of `elements`, which are in the page's order, come before `element`.
 * @param {Element[]} elements
 * @param {Element} element
 * @returns {number}
 */
function countBefore(elements, element) {
  let low = 0;
  let high = elements.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle].compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * @param {string} selector
 * @param {1 | -1} direction
 * @param {(element: HTMLElement) => boolean} isWanted
 * @returns {HTMLElement | undefined}
 */
function neighbour(selector, direction, isWanted = () => true) {
  const from = here();
  const elements = all(article, selector);
  const first = countBefore(elements, from) - (direction < 0 ? 1 : 0);
  for (let index = first; index >= 0 && index < elements.length; index += direction) {
    const element = elements[index];
    if (!element.contains(from) && isInView(element) && isWanted(element)) return element;
  }
  return undefined;
}

/**
 * @param {string} selector
 * @param {1 | -1} direction
 * @param {ScrollLogicalPosition} block
 * @param {(element: HTMLElement) => boolean} [isWanted]
 */
function step(selector, direction, block, isWanted) {
  const next = neighbour(selector, direction, isWanted);
  if (next) {
    moveTo(next, block);
  } else if (direction > 0) {
    tell('This is the end');
  } else {
    scrollToOffset(0);
  }
}

/**
 * @param {HTMLElement} line
 * @returns {boolean}
 */
function startsChange(line) {
  let before = line.previousElementSibling;
  while (before instanceof HTMLElement && (isThinnedOut(before) || before.matches('div:not(.range)'))) {
    before = before.previousElementSibling;
  }
  return !before?.matches('ins, del');
}
