// Narrows a package to the files whose path holds what is typed, or the table to such packages.
// If none does, its letters need only come in that order.

const filterField = byId('filter', HTMLInputElement);

function applyFilter() {
  const typed = filterField.value.toLowerCase();
  const isTable = document.body.classList.contains('on-table');
  const rows = all(article, isTable ? TABLE_ROWS : '.list li');
  const names = rows.map((row) => all(row, isTable ? 'th' : 'a').map((name) => name.textContent.toLowerCase()));
  const isLiteral = names.flat().some((name) => name.includes(typed));
  for (const [index, row] of rows.entries()) {
    row.hidden = !names[index].some((name) => (isLiteral ? name.includes(typed) : hasInOrder(name, typed)));
    if (typed) row.querySelector('details')?.toggleAttribute('open', true);
  }
  const hidden = new Set(all(article, '.list li[hidden] a').map((link) => link.getAttribute('href')));
  for (const file of all(article, '.file')) file.hidden = hidden.has(`#${file.id}`);
  for (const link of all(article, 'nav a[href]:not(.skip)')) link.hidden = hidden.has(link.getAttribute('href'));
  for (const folder of all(article, 'nav details')) {
    folder.hidden = !folder.querySelector('a:not([hidden])');
    if (typed) folder.toggleAttribute('open', true);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  byId('filtered', HTMLOutputElement).value = typed ? `${shown} of ${rows.length}${isTable ? ' rows' : ''}` : '';
  filterField.placeholder = isTable ? 'Filter packages' : 'Filter files';
  filterField.ariaLabel = filterField.placeholder;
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
