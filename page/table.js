// SPDX-License-Identifier: MIT
// Tables that can be sorted, and walked with the arrow keys.
import { ownColour } from './colours.js';
import { clamp, functions } from './data.js';
import { button, fill, html, onKeys } from './dom.js';
import { PLACEHOLDER_HELP, shortName } from './labels.js';
import { countText, percentText } from './units.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string|number} value for sorting; NaN comes last
 * @property {(row: Row) => import('./dom.js').Child} cell
 * @property {string} [style] a class; without one it holds numbers
 * @property {string} [help]
 */

/**
 * @template Row
 * @typedef {object} TableContent
 * @property {Column<Row>[]} columns
 * @property {Row[]} rows
 * @property {string} whenEmpty
 * @property {(row: Row) => boolean} [isChosen]
 * @property {(row: Row, event: MouseEvent|KeyboardEvent) => void} choose
 */

/** @type {(a: string|number, b: string|number, sign: number) => number} */
function compareCells(a, b, sign) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a === b ? 0 : a < b ? -sign : sign;
}

/**
 * @param {string} label
 * @param {number} sortedBy a column, the largest first; or -1 for the order given
 * @param {number} pageLength the rows that are shown at first
 */
export function createTable(label, sortedBy, pageLength) {
  const table = html('table', { 'aria-label': label });
  let sign = -1;
  let limit = pageLength;

  /** @param {number} step */
  const walk = (step) => {
    const row = document.activeElement;
    if (!(row instanceof HTMLTableRowElement)) return;
    const { rows } = table.tBodies[0];
    rows[clamp(row.sectionRowIndex + step, 0, rows.length - 1)].focus();
  };
  onKeys(table, { ArrowDown: () => walk(1), ArrowUp: () => walk(-1) });

  /**
   * @template Row
   * @param {TableContent<Row>} content
   */
  function show(content) {
    const { columns } = content;
    const sorter = columns[sortedBy];
    const rows = !sorter ? content.rows : content.rows
      .map((row) => ({ row, value: sorter.value(row) }))
      .sort((a, b) => compareCells(a.value, b.value, sign)).map(({ row }) => row);
    const heads = columns.map((column, index) => html('th', {
      class: column.style || 'number',
      scope: 'col',
      title: column.help || false,
      'aria-sort': index === sortedBy && (sign < 0 ? 'descending' : 'ascending'),
    }, button(column.title, () => {
      const isText = rows.length > 0 && typeof column.value(rows[0]) === 'string';
      sign = index === sortedBy ? -sign : isText ? 1 : -1;
      sortedBy = index;
      show(content);
    }, { 'data-key': `head-${index}` })));
    const lines = rows.slice(0, limit).map((row, index) => html('tr', {
      tabindex: index ? -1 : 0,
      'data-key': `row-${index}`,
      'aria-current': Boolean(content.isChosen && content.isChosen(row)) && 'true',
      click: (event) => content.choose(row, event),
      keydown: (event) => event.key === 'Enter' && content.choose(row, event),
    }, ...columns.map((column) =>
      html('td', { class: column.style || 'number' }, column.cell(row)))));
    const footer = !rows.length ? content.whenEmpty : rows.length > limit &&
      button(`Show more (${countText(rows.length - limit)} left)`, () => {
        limit += Math.max(pageLength, limit);
        show(content);
      }, { 'data-key': 'more' });
    fill(table, [
      html('thead', {}, html('tr', {}, ...heads)),
      fill(html('tbody'), lines),
      footer && html('tfoot', {}, html('tr', {}, html('td', { colspan: columns.length }, footer))),
    ]);
  }
  return { element: table, show };
}

/** @type {(part: number, whole: number) => HTMLElement} */
export const shareCell = (part, whole) => html('span', {
  class: 'share',
  style: `--share:${whole > 0 ? Math.min(100 * part / whole, 100) : 0}%`,
}, percentText(part, whole));

/**
 * In a narrow cell a name loses its start, so the function's own name stays.
 * @param {string} text
 */
const cuttableName = (text) => html('span', { class: 'keeps-end' }, html('bdi', {}, text));

/** @type {(id: number, text?: string) => HTMLElement} */
export const nameCell = (id, text = shortName(id)) =>
  html('span', {
    class: 'swatch',
    title: PLACEHOLDER_HELP.get(functions.name[id]) || functions.name[id],
  }, html('i', { style: `background:${ownColour(id)}` }), cuttableName(text));
