// Narrows a package to the files whose path holds what is typed, or the table to such packages.

const filterField = byId('filter', HTMLInputElement);

function applyFilter() {
  const typed = filterField.value.toLowerCase();
  const isTable = document.body.classList.contains('on-table');
  const rows = all(article, isTable ? TABLE_ROWS : '.list li');
  for (const row of rows) {
    row.hidden = !all(row, isTable ? 'th' : 'a').some((name) => name.textContent.toLowerCase().includes(typed));
  }
  const hidden = new Set(all(article, '.list li[hidden] a').map((link) => link.getAttribute('href')));
  for (const file of all(article, '.file')) file.hidden = hidden.has(`#${file.id}`);
  for (const link of all(article, 'nav a')) link.hidden = hidden.has(link.getAttribute('href'));
  for (const folder of all(article, 'nav details')) {
    folder.hidden = !folder.querySelector('a:not([hidden])');
    if (typed) folder.toggleAttribute('open', true);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  byId('filtered', HTMLOutputElement).value = typed ? `${shown} of ${rows.length}` : '';
  filterField.placeholder = isTable ? 'Filter packages' : 'Filter files';
  filterField.ariaLabel = filterField.placeholder;
}
