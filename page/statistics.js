// SPDX-License-Identifier: MIT
// A summary, and the table of all functions.
import { functions, profile, shownFunctions } from './data.js';
import { facts, fill, html } from './dom.js';
import { figures } from './figures.js';
import { tableName } from './labels.js';
import { hasTimeAxis, visibleRange } from './samples.js';
import { choosing, hasThread, select, selection } from './selection.js';
import { createTable, nameCell, shareCell } from './table.js';
import { noteList } from './toolbar.js';
import { countText, durationText } from './units.js';

/** @param {number[]} active the functions that have time or calls */
function summarise(active) {
  const { time, calls, timeTitle, callsTitle } = figures();
  const [from, to] = visibleRange();
  const threadCount = profile.threads.reduce((sum, { count }, id) =>
    sum + (hasThread(id) ? count : 0), 0);
  const callCount = shownFunctions.reduce((sum, id) => sum + (calls[id] || 0), 0);
  return facts([
    [timeTitle, durationText(time)],
    ['Time span', hasTimeAxis && durationText(to - from)],
    [callsTitle, callCount > 0 && countText(callCount)],
    ['Functions', countText(active.length)],
    ['Threads', threadCount > 0 && countText(threadCount)],
    ['Sample rate', profile.rate > 0 && `${countText(profile.rate)} Hz`],
  ]);
}

/** @returns {import('./table.js').Column<number>[]} */
function statisticsColumns() {
  const { self, total, calls, time, totalTitle, callsTitle, callsMatchTimes } = figures();
  /** @param {number} id */
  const perCall = (id) => (callsMatchTimes && self[id] && calls[id] ? self[id] / calls[id] : NaN);
  return [
    {
      title: 'Function',
      style: 'name',
      value: (id) => functions.name[id],
      cell: (id) => nameCell(id, tableName(functions.name[id])),
    },
    {
      title: 'Self',
      help: 'In the function itself',
      value: (id) => self[id],
      cell: (id) => durationText(self[id]),
    },
    { title: 'Self %', value: (id) => self[id], cell: (id) => shareCell(self[id], time) },
    {
      title: totalTitle,
      help: 'With all that it calls',
      value: (id) => total[id],
      cell: (id) => durationText(total[id]),
    },
    { title: 'Total %', value: (id) => total[id], cell: (id) => shareCell(total[id], time) },
    {
      title: callsTitle,
      help: 'Exact, with recursive ones; blank if none was counted',
      value: (id) => calls[id],
      cell: (id) => countText(calls[id]),
    },
    {
      title: 'Self per call',
      value: perCall,
      cell: (id) => perCall(id) > 0 && durationText(perCall(id)),
    },
  ];
}

/** @type {import('./data.js').View} */
export const statisticsView = {
  name: 'statistics',
  title: 'Statistics',
  obstacle: null,
  create() {
    const summary = html('div', { class: 'summary' });
    const table = createTable('Functions', 1, 200);
    return {
      element: html('div', { class: 'scroller' }, summary,
        profile.isEstimated && html('p', { class: 'banner' },
          'Totals are estimates. Without a record, a function\'s time is shared among its ' +
          'callers by their calls, as if all calls took equally long.'),
        profile.notes.length > 0 && html('div', { class: 'banner' }, noteList()),
        table.element),
      update() {
        const { total, calls, callsMatchTimes } = figures();
        const active = shownFunctions.filter((id) =>
          total[id] > 0 || (callsMatchTimes && calls[id] > 0));
        const { matches } = selection;
        fill(summary, [summarise(active)]);
        table.show({
          columns: statisticsColumns(),
          rows: active.filter((id) => !matches || matches.has(id))
            .sort((a, b) => total[b] - total[a] || (calls[b] || 0) - (calls[a] || 0)),
          whenEmpty: matches ? 'No function here matches the search' : 'Nothing was recorded here',
          isChosen: (id) => selection.functions.includes(id),
          choose: (id, event) => select(choosing(id, event)),
        });
      },
    };
  },
};
