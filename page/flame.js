// SPDX-License-Identifier: MIT
// The flame graph.
import { functionColour, kindLegend } from './colours.js';
import { NO_RECORD, functionCount, functions, profile } from './data.js';
import { button, choice, emptiness, fill, html, onKeys } from './dom.js';
import { figures } from './figures.js';
import { flameTree, pathTo, timeThrough } from './flame_tree.js';
import { fitName } from './labels.js';
import { NO_TIMES } from './samples.js';
import { choosing, listSetting, select, selection, setting } from './selection.js';
import { hasRecursion } from './stacks.js';
import { addTips, hideTip, showTip } from './tooltip.js';
import { quantityText, shareText } from './units.js';

const FLAME_ROW = 20;
const MOST_BOXES = 5000;

/** @typedef {import('./flame_tree.js').Branch} Branch */
/** @typedef {{branch: Branch, depth: number, left: number, width: number}} Box */

const isBottomUp = () => setting('direction') === 'up';
const foldsRecursion = () => setting('fold') !== '';

/**
 * The chain down to the branch that is zoomed to, and then row after row.
 * @param {number} pixels
 */
function layOutFlames(pixels) {
  const { root, childrenOf } = flameTree(isBottomUp(), foldsRecursion());
  /** @type {Box[]} */
  const boxes = [{ branch: root, depth: 0, left: 0, width: 1 }];
  for (const id of listSetting('zoom', functionCount)) {
    const branch = childrenOf(boxes[boxes.length - 1].branch).find((child) => child.id === id);
    if (!branch) break;
    boxes.push({ branch, depth: boxes.length, left: 0, width: 1 });
  }
  const zoomDepth = boxes.length - 1;
  let next = zoomDepth;
  for (; next < boxes.length && boxes.length < zoomDepth + MOST_BOXES; next++) {
    let { left } = boxes[next];
    for (const branch of childrenOf(boxes[next].branch)) {
      const width = branch.time / boxes[zoomDepth].branch.time;
      if (width * pixels < 1.5) break;
      boxes.push({ branch, depth: boxes[next].depth + 1, left, width });
      left += width;
    }
  }
  return { boxes, zoomDepth, isCut: next < boxes.length };
}

/** @type {(box: Box) => import('./tooltip.js').Tip} */
function flameTip({ branch }) {
  const { stackTotal } = figures();
  return {
    title: branch.parent ? functions.name[branch.id] : 'all',
    pairs: [
      ['On this path', shareText(branch.time, stackTotal[0])],
      ['Self', branch.self !== undefined && shareText(branch.self, stackTotal[0])],
    ],
  };
}

const flameRuler = /** @type {CanvasRenderingContext2D} */ (html('canvas').getContext('2d'));
flameRuler.font = '11.5px system-ui, sans-serif';

/** @type {(box: Box, index: number, zoomDepth: number, pixels: number) => HTMLElement} */
function flameBox({ branch, depth, left, width }, index, zoomDepth, pixels) {
  const name = branch.parent ? functions.name[branch.id] : 'all';
  return html('div', {
    class: depth < zoomDepth ? 'above' : false,
    role: 'button',
    tabindex: index === zoomDepth ? 0 : -1,
    'data-key': index,
    'aria-label': name,
    'aria-current': selection.functions.includes(branch.id) && 'true',
    style: `left:${100 * left}%;width:${100 * width}%;top:${depth * FLAME_ROW}px;` +
      (branch.parent ? `background:${functionColour(branch.id)}` : ''),
  }, width * pixels > 24 &&
    (branch.parent ? fitName(flameRuler, branch.id, width * pixels - 6) : name));
}

/** @param {boolean} isCut */
function flameStatus(isCut) {
  const { matches } = selection;
  return [
    matches && `${quantityText(matches.size, 'function')} found, on the stack for ` +
      `${shareText(timeThrough(matches), figures().stackTotal[0])}.`,
    isCut && 'Deeper calls are left out; zoom in for them.',
    profile.isEstimated && 'Profiles without a record are not in this view.',
  ].filter(Boolean).join(' ') || (isBottomUp() ?
    'Each function is above its callers. Click to zoom.' :
    'Each function is above its callees. Click to zoom.');
}

/** @returns {import('./data.js').Panel} */
function createFlameGraph() {
  const area = html('div', { class: 'flames' });
  const status = html('span', { class: 'status' });
  const legend = html('span');
  const direction = choice('Direction', { down: 'Top-down', up: 'Bottom-up' },
    (value) => select({ direction: value, zoom: null }));
  const reset = button('Reset zoom', () => select({ zoom: null }));
  const fold = button('Fold recursion', () => select({ fold: !foldsRecursion() && 1, zoom: null }),
    { title: 'Counts a recursive call as part of the outer call of its function' });
  /** @type {Box[]} */
  let boxes = [];

  /** @param {Event} event */
  const indexOf = ({ target }) =>
    Number(target instanceof HTMLElement && target.dataset.key ? target.dataset.key : -1);
  /** @param {number} index */
  function focusBox(index) {
    const element = area.children[index];
    if (!(element instanceof HTMLElement) || !boxes[index]) return;
    element.focus();
    const { left, bottom } = element.getBoundingClientRect();
    showTip(flameTip(boxes[index]), left, bottom - 12);
  }
  /** @param {MouseEvent|KeyboardEvent} event */
  function zoomTo(event) {
    const box = boxes[indexOf(event)];
    if (!box) return;
    const { branch } = box;
    if (!branch.parent) select({ zoom: null });
    else if (event.ctrlKey || event.metaKey) select(choosing(branch.id, event));
    else select({ ...choosing(branch.id), zoom: pathTo(branch) });
    if (event instanceof KeyboardEvent) focusBox(box.depth);
  }

  area.addEventListener('click', zoomTo);
  area.addEventListener('focusout', hideTip);
  addTips(area, (event) => (boxes[indexOf(event)] ? flameTip(boxes[indexOf(event)]) : null));
  onKeys(area, {
    Enter: zoomTo,
    ' ': zoomTo,
    ArrowLeft: (event) => focusBox(indexOf(event) - 1),
    ArrowRight: (event) => focusBox(indexOf(event) + 1),
    ArrowUp: (event) =>
      focusBox(boxes.findIndex((box) => box.branch === boxes[indexOf(event)].branch.parent)),
    ArrowDown: (event) =>
      focusBox(boxes.findIndex((box) => box.branch.parent === boxes[indexOf(event)].branch)),
  });
  return {
    element: html('div', { class: 'framed' },
      html('div', { class: 'controls' }, direction.element, hasRecursion && fold, reset, status,
        legend),
      html('div', { class: 'scroller' }, area)),
    update() {
      const pixels = area.clientWidth;
      const layout = layOutFlames(pixels);
      boxes = layout.boxes[0].branch.time > 0 ? layout.boxes : [];
      direction.show(isBottomUp() ? 'up' : 'down');
      fold.setAttribute('aria-pressed', String(foldsRecursion()));
      reset.disabled = !layout.zoomDepth;
      status.textContent = flameStatus(layout.isCut);
      fill(legend, [kindLegend()]);
      area.style.minHeight = `${(layout.boxes[layout.boxes.length - 1].depth + 2) * FLAME_ROW}px`;
      fill(area, boxes.length ?
        boxes.map((box, index) => flameBox(box, index, layout.zoomDepth, pixels)) :
        [emptiness('The selection has no samples.')]);
    },
  };
}

/** @type {import('./data.js').View} */
export const flameView = {
  name: 'flame',
  title: 'Flame graph',
  obstacle: profile.stacks.parent.length > 1 ? null : profile.threads.length ? NO_TIMES : NO_RECORD,
  create: createFlameGraph,
};
