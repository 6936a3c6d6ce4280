// Narrows a package to the files whose path holds what is typed, or the queue and the table to such packages.
// If none does, its letters need only come in that order.

const filterField = byId('filter', HTMLInputElement);
const kindField = byId('kind', HTMLSelectElement);

function applyFilter() {
  const isTable = document.body.classList.contains('on-table');
  const rows = isTable ? filterPackages() : filterFiles();
  const shown = rows.filter((row) => !row.hidden).length;
  const isNarrowed = filterField.value || shown < rows.length;
  byId('filtered', HTMLOutputElement).value = isNarrowed ? `${shown} of ${rows.length}${isTable ? ' rows' : ''}` : '';
  filterField.placeholder = isTable ? 'Filter packages' : 'Filter files';
  filterField.ariaLabel = filterField.placeholder;
}

/**
 * @param {HTMLElement[]} rows
 * @param {(row: HTMLElement) => string[]} namesOf
 */
function hideUnnamed(rows, namesOf) {
  const typed = filterField.value.toLowerCase();
  const names = rows.map((row) => namesOf(row).map((name) => name.toLowerCase()));
  const isLiteral = names.flat().some((name) => name.includes(typed));
  for (const [index, row] of rows.entries()) {
    row.hidden = !names[index].some((name) => (isLiteral ? name.includes(typed) : hasInOrder(name, typed)));
  }
}

/**
 * The queue makes way while the table is narrowed.
 * @returns {HTMLElement[]}
 */
function filterPackages() {
  const rows = all(article, TABLE_ROWS);
  hideUnnamed(rows, (row) => all(row, 'th').map((name) => name.title));
  for (const row of rows) {
    row.hidden ||= !row.dataset.filters?.includes(kindField.value);
    if (filterField.value) row.querySelector('details')?.toggleAttribute('open', true);
  }
  for (const section of all(article, '.queue, .routine')) section.hidden = Boolean(filterField.value || kindField.value);
  return rows;
}

/** @returns {HTMLElement[]} */
function filterFiles() {
  const rows = all(article, '.list li');
  hideUnnamed(rows, (row) => all(row, 'a').map((name) => name.textContent));
  const hidden = new Set(all(article, '.list li[hidden] a').map((link) => link.getAttribute('href')));
  for (const file of all(article, '.file')) file.hidden = hidden.has(`#${file.id}`);
  for (const link of all(article, 'nav a[href]:not(.skip)')) link.hidden = hidden.has(link.getAttribute('href'));
  for (const folder of all(article, 'nav details')) {
    folder.hidden = !folder.querySelector('a:not([hidden])');
    if (filterField.value) folder.toggleAttribute('open', true);
  }
  return rows;
}

/**
 * @param {string} name
 * @param {string} letters
 * @returns {boolean}
 */
function hasInOrder(name, letters) {
  let from = 0;
  return Array.from(letters).every((letter) => {
    from = name.indexOf(letter, from) + 1;
    return from > 0;
  });
}
