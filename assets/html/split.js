// Sets a hunk's lines side by side. The page has them in unified order, and only the files near the screen are rearranged.

/** @type {WeakMap<HTMLElement, HTMLElement[]>} */
const unifiedOrders = new WeakMap();
/**
 * The files that are laid out for the switches as they stand.
 * @type {WeakSet<Element>}
 */
let arranged = new WeakSet();
const splitSwitch = byId('split', HTMLInputElement);

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) arrange(target);
    }
  },
  { rootMargin: '1500px 0px' },
);

function rearrangeAll() {
  arranged = new WeakSet();
  nearScreen.disconnect();
  for (const file of all(article, '.file')) nearScreen.observe(file);
}

/**
 * @param {HTMLElement} hunk
 * @returns {HTMLElement[]}
 */
function unifiedRows(hunk) {
  const rows = unifiedOrders.get(hunk) ?? all(hunk, ':scope > *');
  unifiedOrders.set(hunk, rows);
  return rows;
}

/** @param {Element} file */
function rearrange(file) {
  arranged.delete(file);
  arrange(file);
}

/** @param {Element} file */
function arrange(file) {
  if (arranged.has(file)) return;
  arranged.add(file);
  // An added or deleted file has only one side.
  const hasSides = file.querySelector('.hunk > p') || (file.querySelector('del') && file.querySelector('ins'));
  const isSplit = splitSwitch.checked && Boolean(hasSides);
  for (const hunk of all(file, '.hunk')) {
    if (!isSplit && !hunk.classList.contains('split')) continue;
    const rows = unifiedRows(hunk);
    for (const row of rows) row.classList.remove('faced');
    const order = document.createDocumentFragment();
    for (const row of isSplit ? sideBySide(rows) : rows) order.append(row);
    hunk.replaceChildren(order);
    hunk.classList.toggle('split', isSplit);
  }
}

/**
 * In the order that fills a grid of two columns. A hidden row takes no cell.
 * @param {HTMLElement[]} rows
 * @returns {HTMLElement[]}
 */
function sideBySide(rows) {
  /** @type {HTMLElement[][]} */
  const parts = [];
  /** @type {HTMLElement[]} */
  let change = [];
  for (const row of rows) {
    if (isThinnedOut(row)) {
      parts.push([row]);
    } else if (row.matches('del, ins, .old, .new')) {
      change.push(row);
    } else {
      parts.push(facing(change), row.matches('p') ? [mirror(row), row] : [row]);
      change = [];
    }
  }
  return [...parts, facing(change)].flat();
}

/**
 * An added line faces the line that it replaces, and the others share rows to save height.
 * @param {HTMLElement[]} change
 * @returns {HTMLElement[]}
 */
function facing(change) {
  const olds = change.filter((row) => row.matches('del, .old'));
  const news = change.filter((row) => row.matches('ins, .new'));
  const positions = new Map(olds.map((row, position) => [row.dataset.o, position]));
  /** @type {HTMLElement[]} */
  const cells = [];
  const next = { old: 0, new: 0 };
  /** @type {(oldEnd: number, newEnd: number) => void} */
  const fillTo = (oldEnd, newEnd) => {
    while (next.old < oldEnd || next.new < newEnd) {
      const old = next.old < oldEnd ? olds[next.old++] : blank('old');
      const added = next.new < newEnd ? news[next.new++] : blank('new');
      old.classList.toggle('faced', added.matches('ins'));
      cells.push(old, added);
    }
  };
  for (const [position, { dataset }] of news.entries()) {
    const replaced = dataset.o === undefined ? undefined : positions.get(dataset.o);
    if (replaced !== undefined) fillTo(replaced, position);
  }
  fillTo(olds.length, news.length);
  return cells;
}

/**
 * @param {'old' | 'new'} side
 * @returns {HTMLElement}
 */
function blank(side) {
  const cell = document.createElement('div');
  cell.className = `blank ${side}`;
  return cell;
}

/**
 * The old side of an unchanged line.
 * @param {HTMLElement} line
 * @returns {HTMLElement}
 */
function mirror(line) {
  const copy = /** @type {HTMLElement} */ (line.cloneNode(true));
  copy.removeAttribute('id');
  copy.className = 'mirror';
  copy.ariaHidden = 'true';
  return copy;
}

/**
 * Tells the style which side a selection begins on.
 * @param {PointerEvent} event
 */
function chooseSide({ target }) {
  const line = target instanceof Element ? target.closest('.split > *') : null;
  line?.closest('.file')?.classList.toggle('selects-old', line.matches('del, .mirror'));
}
