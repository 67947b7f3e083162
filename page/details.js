// SPDX-License-Identifier: MIT
// The side panel: the figures, callers and callees of what is chosen.
import { baseName, functions, profile, shownFunctions } from './data.js';
import { button, facts, fill, html } from './dom.js';
import { figures } from './figures.js';
import { PLACEHOLDER_HELP, shortName } from './labels.js';
import { hasTimeAxis } from './samples.js';
import { choosing, select, selection } from './selection.js';
import { arcs, findArc, shownArcs } from './stacks.js';
import { createTable, nameCell, shareCell } from './table.js';
import { countText, durationText, shareText } from './units.js';

const sourceFiles = new Map((profile.source ? profile.source.files : [])
  .map((file) => [file.id, file]));

/** @param {number} id */
export const sourceFileOf = (id) => sourceFiles.get(functions.file[id]);

/** @returns {number|undefined} */
export const lastChosen = () => selection.functions[selection.functions.length - 1];

/** @param {number} id */
export function functionTip(id) {
  const { self, total, calls, time, totalTitle, callsTitle } = figures();
  /** @type {import('./tooltip.js').Tip} */
  const tip = {
    title: functions.name[id],
    pairs: [
      ['Self', shareText(self[id], time)],
      [totalTitle, shareText(total[id], time)],
      [callsTitle, countText(calls[id]) || 'not counted'],
    ],
  };
  return tip;
}

/**
 * Recursion has no time of its own, and an estimate has none inside a cycle.
 * @param {number} arc
 */
function timeOfArc(arc) {
  const [caller, callee] = [arcs.caller[arc], arcs.callee[arc]];
  const isInCycle = functions.cycle[caller] && functions.cycle[caller] === functions.cycle[callee];
  return caller === callee || (figures().isEstimated && isInCycle) ? NaN : figures().arcTime[arc];
}

/** @param {number} arc */
export function arcTip(arc) {
  const { arcCalls, time, isEstimated, callsTitle } = figures();
  /** @type {import('./tooltip.js').Tip} */
  const tip = {
    title: `${functions.name[arcs.caller[arc]]} → ${functions.name[arcs.callee[arc]]}`,
    pairs: [
      [callsTitle, countText(arcCalls[arc]) || 'not counted'],
      [isEstimated ? 'Time (estimated)' : 'Time',
        !Number.isNaN(timeOfArc(arc)) && shareText(timeOfArc(arc), time)],
    ],
  };
  return tip;
}

/** @param {'caller'|'callee'} role of those that are listed */
export function createRelatives(role) {
  const title = role === 'caller' ? 'Callers' : 'Callees';
  const table = createTable(title, 1, 12);
  const [others, owners] = [arcs[role], arcs[role === 'caller' ? 'callee' : 'caller']];
  return {
    element: html('div', { class: 'relatives' }, table.element),
    /** @param {number} id */
    show(id) {
      const { arcCalls, arcTime, isEstimated, isWhole, callsMatchTimes, callsTitle } = figures();
      table.show({
        rows: shownArcs
          .filter((arc) => owners[arc] === id && (isWhole || arcTime[arc] || arcCalls[arc]))
          .sort((a, b) => (arcCalls[b] || 0) - (arcCalls[a] || 0)),
        whenEmpty: 'None',
        choose: (arc, event) => select(choosing(others[arc], event)),
        columns: [{
          title,
          style: 'name',
          value: (arc) => functions.name[others[arc]],
          cell: (arc) => nameCell(others[arc]),
        }, {
          title: isEstimated ? 'Estimate' : 'Time',
          help: isEstimated ? 'Estimated from the share of the calls' : 'While this call was open',
          value: timeOfArc,
          cell: (arc) => !Number.isNaN(timeOfArc(arc)) && durationText(timeOfArc(arc)),
        }, {
          title: callsMatchTimes ? 'Calls' : 'All calls',
          help: callsTitle,
          value: (arc) => arcCalls[arc],
          cell: (arc) => countText(arcCalls[arc]),
        }],
      });
    },
  };
}

/**
 * A total has the time of recursive calls only once, so it is divided by the outermost ones.
 * In a cycle, counts do not tell how many those are.
 * @param {number} id
 * @returns {[string, import('./dom.js').Child]}
 */
function timePerCall(id) {
  const { self, total, calls, arcCalls, callsMatchTimes, isEstimated } = figures();
  /** @type {(time: number, count: number) => string|false} */
  const mean = (time, count) =>
    callsMatchTimes && count > 0 && time > 0 && durationText(time / count);
  if (functions.cycle[id]) return ['Self per call', mean(self[id], calls[id])];
  const arc = findArc(id, id);
  const recursive = (arc !== undefined && arcCalls[arc]) || 0;
  const unit = recursive ? 'outermost call' : 'call';
  return [isEstimated ? `Per ${unit} (estimated)` : `Total per ${unit}`,
    mean(total[id], calls[id] - recursive)];
}

/** @param {number} id */
function describeFunction(id) {
  const file = sourceFileOf(id);
  return [
    html('h2', {}, shortName(id)),
    html('p', { class: 'faint full-name' }, PLACEHOLDER_HELP.get(functions.name[id]) ||
      (shortName(id) !== functions.name[id] && functions.name[id])),
    facts([
      ...functionTip(id).pairs,
      timePerCall(id),
      ['Cycle', functions.cycle[id] > 0 && String(functions.cycle[id])],
      ['Module', profile.modules[functions.module[id]]],
      ['Source', file ? `${baseName(file.path)}:${functions.line[id]}` : null],
    ]),
    html('p', { class: 'actions' },
      file ? button('Show source', () => select({ view: 'source', file: null })) : null,
      hasTimeAxis && button('Show in time line', () => select({ view: 'timeline' }))),
  ];
}

/** @returns {import('./data.js').Panel} */
export function createDetails() {
  const element = html('aside', { id: 'details', tabindex: -1, 'aria-label': 'Details' });
  const summary = html('div');
  const relatives = [createRelatives('caller'), createRelatives('callee')];
  const hottest = createTable('Hottest functions', 1, 15);
  const hint = html('p', { class: 'faint' },
    'Choose a function in any view to see its callers and callees.');

  function showHottest() {
    const { self, time } = figures();
    hottest.show({
      rows: shownFunctions.filter((id) =>
        self[id] > 0 && (!selection.matches || selection.matches.has(id))),
      whenEmpty: 'None has any time',
      choose: (id, event) => select(choosing(id, event)),
      columns: [
        { title: 'Hottest', style: 'name', value: (id) => functions.name[id], cell: nameCell },
        { title: 'Self', value: (id) => self[id], cell: (id) => shareCell(self[id], time) },
      ],
    });
    return [hint, hottest.element];
  }

  /** @param {number} arc */
  function showArc(arc) {
    const { title, pairs } = arcTip(arc);
    return [fill(summary, [html('h2', {}, title), facts(pairs), html('p', { class: 'actions' },
      button('Choose the caller', () => select(choosing(arcs.caller[arc]))),
      button('Choose the callee', () => select(choosing(arcs.callee[arc]))))])];
  }

  /** @param {number} id */
  function showFunction(id) {
    for (const list of relatives) list.show(id);
    return [fill(summary, describeFunction(id)), ...relatives.map((list) => list.element)];
  }

  return {
    element,
    update() {
      const arc = selection.arc ? findArc(selection.arc[0], selection.arc[1]) : undefined;
      const id = lastChosen();
      const hadFocus = element.contains(document.activeElement);
      const parts = arc !== undefined ? showArc(arc) :
        id !== undefined ? showFunction(id) : showHottest();
      // Inserting the same children again would take the focus from a table.
      if (element.lastChild !== parts[parts.length - 1]) fill(element, parts);
      if (hadFocus && !element.contains(document.activeElement)) {
        element.focus({ preventScroll: true });
      }
    },
  };
}
