// SPDX-License-Identifier: MIT
// Walks the call graph with the arrows, so that Tab need not stop at each of its parts.
import { clamp } from './data.js';
import { onKeys } from './dom.js';

/**
 * A node, whose caller and callee are both its own function, or an arc.
 * @typedef {{element: SVGElement, caller: number, callee: number, place: number[]}} Stop
 */

/**
 * Down and up lead from a node to its arcs, and on to their other ends.
 * Left and right lead to the other arcs of that node, or to the other nodes.
 * @param {Element} area
 * @param {Stop[]} nodes the first is where Tab enters
 * @param {Stop[]} edges
 */
export function addGraphKeys(area, nodes, edges) {
  /** @type {(a: Stop, b: Stop) => number} */
  const fromLeft = (a, b) => a.place[0] - b.place[0];
  const inRows = [...nodes].sort((a, b) => a.place[1] - b.place[1] || fromLeft(a, b));
  let [current, row] = [nodes[0], inRows];

  /** @param {'caller'|'callee'} end toward which to go */
  function follow(end) {
    const start = end === 'callee' ? 'caller' : 'callee';
    const isAtNode = nodes.includes(current);
    const next = (isAtNode ? edges : nodes).filter((stop) => stop[start] === current[end]);
    if (!next.length) return;
    if (isAtNode) row = next.sort(fromLeft);
    next[0].element.focus();
  }
  /** @param {number} step */
  const sidestep = (step) =>
    row[clamp(row.indexOf(current) + step, 0, row.length - 1)].element.focus();

  for (const stop of [...nodes, ...edges]) stop.element.tabIndex = stop === current ? 0 : -1;
  area.addEventListener('focusin', ({ target }) => {
    const stop = [...nodes, ...edges].find(({ element }) => element === target);
    if (!stop) return;
    current.element.tabIndex = -1;
    stop.element.tabIndex = 0;
    current = stop;
    if (!row.includes(stop)) row = nodes.includes(stop) ? inRows : [stop];
  });
  if (!current) return;
  onKeys(area, {
    ArrowDown: () => follow('callee'),
    ArrowUp: () => follow('caller'),
    ArrowLeft: () => sidestep(-1),
    ArrowRight: () => sidestep(1),
  });
}
