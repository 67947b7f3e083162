// SPDX-License-Identifier: MIT
// The call graph, drawn where dot has placed it.
import { heatColour, inkOnHeat } from './colours.js';
import { clamp, functions, profile, shownFunctions } from './data.js';
import { arcTip, createRelatives, functionTip, lastChosen } from './details.js';
import { button, centreIn, facts, fill, html, onDrag, onKeys, svg, swatch } from './dom.js';
import { figures } from './figures.js';
import { addGraphKeys } from './graph_keys.js';
import { fitName } from './labels.js';
import { choosing, select, selection } from './selection.js';
import { arcs, findArc } from './stacks.js';
import { addTips } from './tooltip.js';
import { countText, percentText, quantityText } from './units.js';

const POINTS_PER_INCH = 72;
const GRAPH_MARGIN = 16;
const LEAST_SELF_PERCENTS = [0, 1, 3, 10, 30];
const LEAST_CALLS = [0, 10, 1e3, 1e5, 1e7];
const CALL_CLASS_NAMES = ['<10', '10', '1k', '100k', '10M+'];

/** @type {(bounds: number[], value: number) => number} */
const classOf = (bounds, value) => Math.max(bounds.filter((bound) => value >= bound).length - 1, 0);

/** @param {string[]} lines of dot -Tplain, whose y runs upwards */
function readLayout(lines) {
  const records = lines.map((line) => line.split(' '));
  const [width, height] = records[0].slice(2).map((word) => Number(word) * POINTS_PER_INCH);
  /** @type {(words: string[], at: number) => number[]} */
  const pointAt = (words, at) => [Number(words[at]) * POINTS_PER_INCH + GRAPH_MARGIN,
    height - Number(words[at + 1]) * POINTS_PER_INCH + GRAPH_MARGIN];
  return {
    size: [width + 2 * GRAPH_MARGIN, height + 2 * GRAPH_MARGIN],
    nodes: records.filter(([kind]) => kind === 'node').map((words) => ({
      id: Number(words[1]),
      centre: pointAt(words, 2),
      size: words.slice(4, 6).map((word) => Number(word) * POINTS_PER_INCH),
    })),
    edges: records.filter(([kind]) => kind === 'edge').map((words) => ({
      arc: /** @type {number} */ (findArc(Number(words[1]), Number(words[2]))),
      points: Array.from({ length: Number(words[3]) }, (_, i) => pointAt(words, 4 + 2 * i)),
    })),
  };
}

/** @typedef {ReturnType<typeof readLayout>} Layout */

const ruler = /** @type {CanvasRenderingContext2D} */ (html('canvas').getContext('2d'));
ruler.font = '600 13px system-ui, sans-serif';

/** @param {Layout['nodes'][number]} node */
function drawNode({ id, centre: [x, y], size: [width, height] }) {
  const box = svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 5 });
  const share = svg('text', { x, y: y + 12 });
  const element = svg('g', {
    class: 'node', role: 'button', 'data-function': id,
    'aria-label': functions.name[id],
  }, box, svg('text', { x, y: y - 3, class: 'title' },
    fitName(ruler, id, width - 10)), share);
  return {
    element, caller: id, callee: id, place: [x, y],
    update() {
      const { self, total, time, calls, isEstimated, callsMatchTimes } = figures();
      const level = classOf(LEAST_SELF_PERCENTS, 100 * self[id] / time) / 4;
      const isActive = total[id] > 0 || (callsMatchTimes && calls[id] > 0);
      box.style.fill = heatColour(level);
      element.style.fill = inkOnHeat(level);
      share.textContent = `self ${percentText(self[id], time)}, total ` +
        `${isEstimated ? '≈' : ''}${percentText(total[id], time)}`;
      element.classList.toggle('faded', selection.matches ? !selection.matches.has(id) : !isActive);
      element.classList.toggle('chosen', selection.functions.includes(id));
    },
  };
}

/** @param {Layout['edges'][number]} edge */
function drawEdge({ arc, points }) {
  const d = `M${points[0]}C${points.slice(1).join(' ')}`;
  const line = svg('path', { d, class: 'line' });
  const ends = [arcs.caller[arc], arcs.callee[arc]];
  const element = svg('g', {
    class: 'edge', role: 'button', 'data-arc': arc,
    'aria-label': ends.map((id) => functions.name[id]).join(' calls '),
  }, svg('path', { d, class: 'target' }), line);
  return {
    element, caller: ends[0], callee: ends[1], place: points[points.length >> 1],
    update() {
      const { arcCalls, arcTime, time, callsMatchTimes } = figures();
      const rank = classOf(LEAST_CALLS, arcCalls[arc]);
      const isActive = arcTime[arc] > 0 || (callsMatchTimes && arcCalls[arc] > 0);
      const { functions: chosen } = selection;
      line.style.stroke = `var(--calls-${rank})`;
      line.style.strokeWidth = String(1.2 + 3 * (time > 0 ? arcTime[arc] / time : 0));
      line.style.markerEnd = `url(#arrow-${rank})`;
      element.classList.toggle('uncounted', Number.isNaN(arcCalls[arc]));
      element.classList.toggle('chosen', String(selection.arc) === String(ends));
      element.classList.toggle('faded',
        chosen.length ? !ends.some((id) => chosen.includes(id)) : !isActive);
    },
  };
}

const arrowheads = () => svg('defs', {}, ...LEAST_CALLS.map((_, rank) => svg('marker', {
  id: `arrow-${rank}`, markerUnits: 'userSpaceOnUse', markerWidth: 9, markerHeight: 9, refX: 0.5,
  refY: 4.5, orient: 'auto',
}, svg('path', { d: 'M0,0L9,4.5L0,9z', style: `fill:var(--calls-${rank})` }))));

const graphLegend = () => [
  html('span', { class: 'legend' }, 'Self time', ...LEAST_SELF_PERCENTS.map((percent, rank) =>
    swatch(heatColour(rank / 4), rank ? `${percent}%${rank === 4 ? '+' : ''}` : '<1%'))),
  html('span', { class: 'legend' }, 'Calls', ...CALL_CLASS_NAMES.map((name, rank) =>
    swatch(`var(--calls-${rank})`, name)), '┄ not counted'),
  html('span', { class: 'legend' }, 'Height is self time and width total time, in the whole run.' +
    (figures().isEstimated ? ' Totals are estimates.' : '')),
];

/**
 * Lets the picture be dragged and zoomed in its scroller.
 * @param {HTMLElement} scroller
 * @param {SVGSVGElement} picture
 * @param {number[]} size
 */
function createLens(scroller, picture, [width, height]) {
  let scale = 1;
  /** @type {(wanted: number, x?: number, y?: number) => void} the point stays in its place */
  const zoom = (wanted, x, y) => {
    const frame = scroller.getBoundingClientRect();
    const fixed = [x || frame.left + frame.width / 2, y || frame.top + frame.height / 2];
    const before = picture.getBoundingClientRect();
    const factor = clamp(wanted, 0.05, 3) / scale;
    scale *= factor;
    picture.style.width = `${width * scale}px`;
    picture.style.height = `${height * scale}px`;
    const after = picture.getBoundingClientRect();
    scroller.scrollBy(after.left + (fixed[0] - before.left) * factor - fixed[0],
      after.top + (fixed[1] - before.top) * factor - fixed[1]);
  };
  scroller.addEventListener('wheel', (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(scale * 1.003 ** -clamp(event.deltaY, -100, 100), event.x, event.y);
  }, { passive: false });
  return {
    zoomIn: () => zoom(scale * 1.3),
    zoomOut: () => zoom(scale / 1.3),
    /** @param {number} least */
    fit: (least) => zoom(clamp(Math.min(scroller.clientWidth / width,
      scroller.clientHeight / height) * 0.99, least, 1.3)),
  };
}

/**
 * @param {NonNullable<typeof profile.layout>} placed
 * @returns {import('./data.js').Panel}
 */
function createPicture(placed) {
  const layout = readLayout(placed.lines);
  const nodes = new Map(layout.nodes.map((node) => [node.id, drawNode(node)]));
  const edges = layout.edges.map(drawEdge);
  const parts = [...nodes.values(), ...edges];
  const picture = svg('svg', { viewBox: `0 0 ${layout.size.join(' ')}` }, arrowheads(),
    ...parts.map((part) => part.element));
  const scroller = html('div', { class: 'scroller graph' }, picture);
  const lens = createLens(scroller, picture, layout.size);
  const legend = html('div', { class: 'controls footer' });
  const status = html('span', { class: 'status' });
  /** @type {number|undefined|null} */
  let revealed = null;

  /** @param {Event} event */
  function partAt({ target }) {
    const part = target instanceof Element && target.closest('g');
    const marks = part ? part.dataset : {};
    return { id: Number(marks.function), arc: Number(marks.arc) };
  }
  /** @param {MouseEvent|KeyboardEvent} event */
  function choosePart(event) {
    const { id, arc } = partAt(event);
    if (id >= 0) select(choosing(revealed = id, event));
    else select({ functions: null, arc: arc >= 0 && [arcs.caller[arc], arcs.callee[arc]] });
  }
  /** @param {number|undefined} id */
  function reveal(id) {
    const node = id === undefined ? undefined : nodes.get(id);
    if (node) centreIn(scroller, node.element, true);
  }

  onDrag(scroller, {
    move: (_, now) => scroller.scrollBy(-now.movementX, -now.movementY),
    click: (event) => event.target === scroller || choosePart(event),
  });
  onKeys(scroller, {
    Enter: choosePart, ' ': choosePart, '+': lens.zoomIn, '=': lens.zoomIn, '-': lens.zoomOut,
  });
  addGraphKeys(scroller, [...nodes.values()], edges);
  addTips(scroller, (event) => {
    const { id, arc } = partAt(event);
    return id >= 0 ? functionTip(id) : arc >= 0 ? arcTip(arc) : null;
  });
  return {
    element: html('div', { class: 'framed' }, html('div', { class: 'controls' },
      button('+', lens.zoomIn, { 'aria-label': 'Zoom in' }),
      button('−', lens.zoomOut, { 'aria-label': 'Zoom out' }),
      button('Fit', () => lens.fit(0)), status), scroller, legend),
    update() {
      const id = lastChosen();
      const all = shownFunctions.filter((each) => nodes.has(each) ||
        (functions.kind[each] !== 'other' && (functions.total[each] || functions.calls[each])));
      for (const part of parts) part.update();
      fill(legend, graphLegend());
      status.textContent = `${countText(nodes.size)} of ${quantityText(all.length, 'function')}` +
        (placed.lighterArcs ? `, without ${quantityText(placed.lighterArcs, 'light arc')}` : '') +
        (id === undefined || nodes.has(id) ? '.' : '. The chosen one is not among them.');
      if (revealed === null) {
        lens.fit(0.75);
        reveal(layout.nodes.length ? layout.nodes[0].id : undefined);
      }
      if (id !== revealed) reveal(id);
      revealed = id;
    },
    find() {
      const found = [...selection.matches || []].filter((id) => nodes.has(id));
      const after = found.findIndex((id) => id === lastChosen());
      if (found.length) select(choosing(found[(after + 1) % found.length]));
    },
  };
}

/** @returns {import('./data.js').Panel} */
function createNeighbourhood() {
  const lists = [createRelatives('caller'), createRelatives('callee')];
  const middle = html('div');
  return {
    element: html('div', { class: 'scroller' },
      html('p', { class: 'banner' }, 'There is no picture, because Graphviz\'s dot could not be ' +
        'run when this report was made. Install graphviz and make it again.'),
      html('div', { class: 'neighbourhood' }, lists[0].element, middle, lists[1].element)),
    update() {
      const { total } = figures();
      const chosen = lastChosen();
      const id = chosen === undefined ?
        shownFunctions.reduce((best, each) => (total[each] > total[best] ? each : best)) : chosen;
      fill(middle, [html('h2', {}, functions.name[id]), facts(functionTip(id).pairs)]);
      for (const list of lists) list.show(id);
    },
  };
}

/** @type {import('./data.js').View} */
export const callGraphView = {
  name: 'graph',
  title: 'Call graph',
  obstacle: profile.arcs.caller.length ? null : 'The profile has no calls between functions.',
  create: () => (profile.layout ? createPicture(profile.layout) : createNeighbourhood()),
};
