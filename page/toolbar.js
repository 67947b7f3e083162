// SPDX-License-Identifier: MIT
// The controls that all views share, and the line that says what is selected.
import { isDark } from './colours.js';
import { baseName, profile, threadLabel } from './data.js';
import { button, choice, facts, fill, html, onKeys } from './dom.js';
import { figures } from './figures.js';
import { shortName } from './labels.js';
import { hasThread, select, selection, setting } from './selection.js';
import { durationText, quantityText, rangeText } from './units.js';

/** @type {[string, string][]} */
const KEYS = [
  ['1 to 8', 'views'],
  ['/', 'search; Enter goes to the next match'],
  ['Esc', 'clears the search, then functions, time and threads'],
  ['Tab, arrows, Enter', 'move and choose'],
  ['+, -, Ctrl+wheel', 'zoom'],
  ['n, N', 'next and previous call in a chart'],
  ['e, x', 'in the time line, measure to that call\'s entry or exit'],
  ['m, M', 'measure to the next or previous mark'],
  ['Ctrl+click', 'chooses several functions'],
  ['Back', 'undoes; the address holds the selection'],
];

/** @type {(id: string, title: string, ...content: Node[]) => HTMLDetailsElement} */
function menu(id, title, ...content) {
  const summary = html('summary', {}, title);
  const element = html('details', { id, class: 'menu' }, summary, html('div', {}, ...content));
  const close = () => (element.open = false);
  for (const kind of ['pointerdown', 'focusin']) {
    addEventListener(kind, ({ target }) =>
      (target instanceof Node && element.contains(target)) || close());
  }
  // Once the menu is closed, Esc goes to the page again.
  element.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || !element.open) return;
    event.stopPropagation();
    close();
    summary.focus();
  });
  return element;
}

export const noteList = () =>
  html('ul', { class: 'notes' }, ...profile.notes.map((note) =>
    html('li', {}, `${note.replace(/^(?!\S*[./_])./, (first) => first.toUpperCase())}.`)));

function createThreadMenu() {
  const times = profile.threads.map(() => 0);
  profile.cpu.thread.forEach((thread, bucket) => {
    if (thread >= 0) times[thread] += profile.cpu.time[bucket];
  });
  /** @type {HTMLInputElement[]} */
  const boxes = profile.threads.map(() => html('input', {
    type: 'checkbox',
    change: () => select({ threads: [...boxes.keys()].filter((id) => boxes[id].checked) }),
  }));
  const rows = boxes.map((box, id) => html('div', { class: 'thread' },
    html('label', {}, box, threadLabel(id)),
    html('span', { class: 'faint' }, durationText(times[id])),
    button('only', () => select({ threads: [id] }), { 'aria-label': `Only ${threadLabel(id)}` })));
  return {
    element: menu('threads', quantityText(profile.threads.length, 'thread'),
      button('All', () => select({ threads: null })), fill(html('div'), rows)),
    update: () => boxes.forEach((box, id) => (box.checked = hasThread(id))),
  };
}

/**
 * @param {() => void} find
 * @returns {import('./data.js').Panel}
 */
export function createToolbar(find) {
  /** @type {HTMLInputElement} */
  const search = html('input', {
    id: 'search',
    type: 'search',
    placeholder: 'Find a function  ( / )',
    'aria-label': 'Find a function',
    spellcheck: 'false',
    input: () => select({ search: search.value }, true),
  });
  const threads = createThreadMenu();
  const clock = choice('Measure', { cpu: 'CPU time', elapsed: 'Elapsed' },
    (value) => select({ clock: value }));
  const theme = button('', () => select({ theme: isDark() ? 'light' : 'dark' }), { id: 'theme' });

  onKeys(search, { Enter: find });
  clock.element.title = 'CPU time is sampled. Elapsed time is from the trace: ' +
    'it includes waiting, and the cost of tracing.';
  return {
    element: html('header', {},
      html('h1', { title: profile.program }, baseName(profile.program)),
      search,
      profile.elapsed.time.length > 0 && clock.element,
      profile.threads.length > 1 && threads.element,
      profile.notes.length > 0 &&
        menu('notes', quantityText(profile.notes.length, 'note'), noteList()),
      menu('keys', 'Keys', facts(KEYS),
        html('p', { class: 'faint' }, `Made by gprof-lite ${profile.version}`)),
      theme),
    update() {
      if (search.value !== setting('search')) search.value = setting('search');
      theme.textContent = isDark() ? 'Light' : 'Dark';
      clock.show(selection.clock);
      threads.update();
    },
  };
}

/** @type {(key: string, text: string, changes: import('./selection.js').Changes) => Node} */
const chip = (key, text, changes) => html('button', {
  type: 'button', class: 'chip', title: `Clear: ${text}`, 'data-key': key,
  click: () => select(changes),
}, html('span', {}, text));

/** @returns {import('./data.js').Panel} */
export function createSelectionBar() {
  const element = html('div', { id: 'selection', 'aria-live': 'polite' });
  return {
    element,
    update() {
      const { time, timeTitle, samples } = figures();
      const { range, threads } = selection;
      fill(element, [
        html('span', {}, `${timeTitle} `, html('strong', {}, durationText(time)),
          range && ` from about ${quantityText(samples, 'sample')}`,
          profile.isExcerpt && ', in a part of the run'),
        range && chip('range', rangeText(...range), { from: null, to: null }),
        threads && chip('threads', threads.size > 1 ? quantityText(threads.size, 'thread') :
          threadLabel([...threads][0]), { threads: null }),
        ...selection.functions.map((id) => chip(`function-${id}`, shortName(id),
          { functions: selection.functions.filter((each) => each !== id) })),
        selection.functions.length > 0 && profile.stacks.parent.length > 1 && html('label', {},
          html('input', {
            type: 'checkbox', id: 'focus', 'data-key': 'focus', checked: selection.isFocused,
            change: () => select({ focus: !selection.isFocused && 1 }),
          }), `only stacks through ${selection.functions.length > 1 ? 'them' : 'it'}`),
      ]);
    },
  };
}
