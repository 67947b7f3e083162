// SPDX-License-Identifier: MIT
// Puts the page together, and keeps it in step with the selection.
import { callGraphView } from './call_graph.js';
import { applyTheme, onSystemTheme } from './colours.js';
import { comparisonViews } from './comparison.js';
import { baseName, lazily, profile } from './data.js';
import { densityView } from './density.js';
import { createDetails } from './details.js';
import { button, emptiness, html, onKeys } from './dom.js';
import { figures } from './figures.js';
import { flameView } from './flame.js';
import { nestingView } from './nesting.js';
import { createOverview } from './overview.js';
import { hasTimeAxis } from './samples.js';
import { choosing, onSelection, select, selection, setting } from './selection.js';
import { sourceView } from './source.js';
import { statisticsView } from './statistics.js';
import { timeLineView } from './timeline.js';
import { createSelectionBar, createToolbar } from './toolbar.js';
import { hideTip } from './tooltip.js';

const views = [statisticsView, flameView, callGraphView, timeLineView, nestingView, densityView,
  sourceView, ...comparisonViews];
const viewArea = html('main', { role: 'tabpanel' });

/** Views stay in the page once they are made, to keep their scrolling. */
const panels = views.map((view) => lazily(() => {
  /** @type {import('./data.js').Panel} */
  const panel = view.obstacle ? { element: emptiness(view.obstacle), update() {} } : view.create();
  panel.element.id = `${view.name}-view`;
  viewArea.append(panel.element);
  return panel;
}));

function currentView() {
  const wanted = [setting('view'), profile.firstView, 'comparison', 'statistics'];
  return wanted.map((name) => views.findIndex((view) => view.name === name))
    .filter((index) => index >= 0)[0];
}

/** @param {number} index */
const showView = (index) => select({ view: views[(index + views.length) % views.length].name });

const tabs = views.map((view, index) => button(view.title, () => showView(index), {
  role: 'tab',
  id: `${view.name}-tab`,
  class: Boolean(view.obstacle) && 'lacking',
  title: view.obstacle || false,
}));

/** Where a view has no way of its own, the matches are chosen in turn, the heaviest first. */
function findNext() {
  const { find } = panels[currentView()]();
  const { total } = figures();
  const matches = [...selection.matches || []].sort((a, b) => total[b] - total[a]);
  if (find) find();
  else if (matches.length) {
    select(choosing(matches[(matches.indexOf(selection.functions[0]) + 1) % matches.length]));
  }
}

const toolbar = createToolbar(findNext);
const selectionBar = createSelectionBar();
const overview = hasTimeAxis ? createOverview() : null;
const details = createDetails();
const tabList = html('nav', { role: 'tablist' }, ...tabs);

function updatePage() {
  const index = currentView();
  const panel = panels[index]();
  applyTheme(setting('theme'));
  hideTip();
  tabs.forEach((tab, at) => {
    tab.setAttribute('aria-selected', String(at === index));
    tab.tabIndex = at === index ? 0 : -1;
  });
  viewArea.setAttribute('aria-labelledby', tabs[index].id);
  for (const child of viewArea.children) child.classList.toggle('away', child !== panel.element);
  for (const each of [toolbar, selectionBar, overview, details, panel]) if (each) each.update();
}

/** @param {number} index of a view that is to take the keys at once */
function enterView(index) {
  showView(index);
  const entry = panels[index]().element.querySelector('[tabindex="0"]') || tabs[index];
  /** @type {HTMLElement} */ (entry).focus({ preventScroll: true });
}

function clearOneThing() {
  if (setting('search')) select({ search: null });
  else if (selection.functions.length || selection.arc || setting('zoom')) {
    select({ functions: null, arc: null, zoom: null });
  } else if (selection.range) select({ from: null, to: null });
  else select({ threads: null });
}

/** @param {KeyboardEvent} event */
function handleShortcut(event) {
  const search = /** @type {HTMLInputElement} */ (document.getElementById('search'));
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === 'Escape') {
    search.blur();
    clearOneThing();
  } else if (event.target === search || event.target instanceof HTMLSelectElement) return;
  else if (event.key === '/') search.select();
  else if (views[Number(event.key) - 1]) enterView(Number(event.key) - 1);
  else return;
  event.preventDefault();
}

/** @param {number} step */
function walkTabs(step) {
  showView(currentView() + step);
  tabs[currentView()].focus();
}

document.title = `${baseName(profile.program)}: profile`;
/** @type {HTMLElement} */ (document.getElementById('waiting')).replaceWith(html('div',
  { id: 'page' }, toolbar.element, overview && overview.element, selectionBar.element, tabList,
  html('div', { id: 'columns' }, viewArea, details.element)));
onKeys(tabList, { ArrowLeft: () => walkTabs(-1), ArrowRight: () => walkTabs(1) });
addEventListener('keydown', handleShortcut);
addEventListener('resize', updatePage);
onSystemTheme(updatePage);
onSelection(updatePage);
updatePage();
