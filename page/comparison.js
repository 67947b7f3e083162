// SPDX-License-Identifier: MIT
// How two profiles differ.  All other views show the new one.
import { functions, profile, shownFunctions } from './data.js';
import { facts, html } from './dom.js';
import { tableName } from './labels.js';
import { choosing, select, selection } from './selection.js';
import { createTable } from './table.js';
import { countText, durationText, percentText } from './units.js';

/** @typedef {import('./data.js').Change} Change */

/** @type {(value: number, text: (size: number) => string) => string} */
const signed = (value, text) => (value > 0 ? '+' : value < 0 ? '−' : '') + text(Math.abs(value));
const timeGrowth = (/** @type {Change} */ change) => change.newTime - change.oldTime;
const knownCount = (/** @type {number} */ count) => (count < 0 ? NaN : count);
const callGrowth = (/** @type {Change} */ change) =>
  knownCount(change.newCalls) - knownCount(change.oldCalls);

/**
 * A function that was renamed, inlined or is no longer called has not become faster.
 * @param {Change} change
 */
function presenceOf({ oldTime, newTime, oldCalls, newCalls }) {
  if (oldCalls > 0 && !newCalls && !newTime) return 'only in old';
  return newCalls > 0 && !oldCalls && !oldTime ? 'only in new' : '';
}

/** @param {Change} change */
function verdictOf(change) {
  if (change.name === '<profiler>') return '';
  if (!change.isBeyondNoise) return timeGrowth(change) ? 'within noise' : '';
  return timeGrowth(change) > 0 ? '▲ slower' : '▼ faster';
}

/** @param {Change} change */
const relativeText = (change) => (change.oldTime ?
  signed(timeGrowth(change), (size) => percentText(size, change.oldTime)) : '');

/** @param {Change} change */
function functionVerdict(change) {
  const presence = presenceOf(change);
  if (!change.isBeyondNoise) return presence || verdictOf(change);
  return presence ? `${timeGrowth(change) > 0 ? '▲' : '▼'} ${presence}` :
    `${verdictOf(change)} ${relativeText(change)}`;
}

/**
 * @param {Change[]} changes
 * @param {string} time which time they are of
 * @returns {import('./table.js').Column<Change>[]}
 */
function comparisonColumns(changes, time) {
  const largest = changes.reduce((most, each) => Math.max(most, Math.abs(timeGrowth(each))), 1);
  /** @type {(title: string, value: (change: Change) => number, text: (n: number) => string)
   *   => import('./table.js').Column<Change>} */
  const column = (title, value, text) => ({ title, value, cell: (change) => text(value(change)) });
  return [
    {
      title: 'Function',
      style: 'name',
      value: ({ name }) => name,
      cell: ({ name }) => html('span', { title: name }, tableName(name)),
    },
    column(`Old ${time}`, ({ oldTime }) => oldTime, durationText),
    column(`New ${time}`, ({ newTime }) => newTime, durationText),
    column('Change', timeGrowth, (value) => signed(value, durationText)),
    {
      title: 'Verdict',
      style: 'verdict',
      value: (change) => Number(change.isBeyondNoise) * Math.abs(timeGrowth(change)),
      cell: (change) => html('span', {
        class: `share ${!change.isBeyondNoise ? 'noise' : timeGrowth(change) < 0 ? 'better' : ''}`,
        style: `--share:${100 * Math.abs(timeGrowth(change)) / largest}%`,
      }, functionVerdict(change)),
    },
    column('Old calls', ({ oldCalls }) => knownCount(oldCalls), countText),
    column('New calls', ({ newCalls }) => knownCount(newCalls), countText),
    column('Change in calls', callGrowth, (value) => signed(value, countText)),
  ];
}

/**
 * @param {NonNullable<typeof profile.comparison>} comparison
 * @returns {import('./data.js').Panel}
 */
function createComparison(comparison) {
  const { oldProfile, newProfile, knowsSpread, total, changes, changedTotals } = comparison;
  const parts = [
    { rows: changedTotals, time: 'total', table: createTable('Changed totals', -1, 12) },
    { rows: changes, time: 'self', table: createTable('Changes', -1, 200) },
  ].slice(changedTotals.length ? 0 : 1);
  const ids = new Map(shownFunctions.map((id) => [functions.name[id], id]));
  return {
    element: html('div', { class: 'scroller' },
      html('div', { class: 'summary' }, facts([
        [`Old: ${oldProfile}`, durationText(total.oldTime)],
        [`New: ${newProfile}`, durationText(total.newTime)],
        ['CPU time', `${relativeText(total)} ${verdictOf(total)}`],
        ['Calls', signed(callGrowth(total), countText) || 'not compared'],
      ])),
      html('p', { class: 'banner' },
        'This compares whole runs, without the profiler\'s time. Other views show the new one. ',
        knowsSpread ? 'Noise is that of sampling, and the spread between each profile\'s runs.' :
          'A machine\'s speed varies, so a change that other functions share, up to a factor of ' +
          'two, counts as noise. To see more, compare sums of five or more runs, from -s.'),
      ...parts.map(({ table }) => table.element)),
    update: () => parts.forEach(({ rows, time, table }) => table.show({
      columns: comparisonColumns(rows, time),
      rows: rows.filter(({ name }) => name.toLowerCase().includes(selection.search)),
      whenEmpty: 'No function matches the search',
      isChosen: ({ name }) => selection.functions.some((id) => functions.name[id] === name),
      choose({ name }, event) {
        const id = ids.get(name);
        select(id === undefined ? { functions: null } : choosing(id, event));
      },
    })),
  };
}

const { comparison: compared } = profile;

/** @type {import('./data.js').View[]} */
export const comparisonViews = !compared ? [] : [{
  name: 'comparison',
  title: 'Comparison',
  obstacle: null,
  create: () => createComparison(compared),
}];
