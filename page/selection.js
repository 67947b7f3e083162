// SPDX-License-Identifier: MIT
// The one selection that drives all views.  The URL's fragment is its only store.
import { functionCount, functions, profile, shownFunctions } from './data.js';

/** @typedef {Record<string, string|number|number[]|boolean|null>} Changes */

const FEW_SAMPLES = 100;
const hasElapsed = profile.elapsed.time.length > 0;
const usualClock = hasElapsed && profile.total * profile.rate < FEW_SAMPLES * 1e9 ?
  'elapsed' : 'cpu';

let parameters = new URLSearchParams(location.hash.slice(1));
let pendingWrite = 0;
/** @type {(() => void)[]} */
const listeners = [];

/** @type {(name: string) => string} a view's own setting */
export const setting = (name) => parameters.get(name) || '';

/** @type {(name: string, limit: number) => number[]} */
export const listSetting = (name, limit) => setting(name).split('.')
  .filter((word) => /^\d+$/.test(word)).map(Number).filter((id) => id < limit);

function readSelection() {
  const [from, to] = ['from', 'to'].map((name) => parseFloat(setting(name)));
  const threads = new Set(listSetting('threads', profile.threads.length));
  const chosen = [...new Set(listSetting('functions', functionCount))];
  const arc = listSetting('arc', functionCount);
  const search = setting('search').trim().toLowerCase();
  const clock = setting('clock') || usualClock;
  const hasTimes = profile.cpu.series.length > 0 || hasElapsed;
  return {
    /** @type {[number, number]|null} */
    range: hasTimes && to - from >= 1 && to - from < 1e19 ? [from, to] : null,
    threads: threads.size && threads.size < profile.threads.length ? threads : null,
    functions: chosen,
    arc: arc.length === 2 ? arc : null,
    /** Only the stacks that pass through the functions count. */
    isFocused: chosen.length > 0 && setting('focus') !== '' && profile.stacks.parent.length > 1,
    /** @type {'cpu'|'elapsed'} */
    clock: hasElapsed && clock === 'elapsed' ? 'elapsed' : 'cpu',
    search,
    matches: search ?
      new Set(shownFunctions.filter((id) => [functions.name[id], functions.shortName[id]]
        .some((name) => name.toLowerCase().includes(search)))) :
      null,
  };
}

export let selection = readSelection();

function announce() {
  selection = readSelection();
  for (const listener of listeners) listener();
}

function writeFragment() {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  history.replaceState(null, '', `#${parameters}`);
}

/**
 * @param {Changes} changes an empty value removes its setting
 * @param {boolean} [isGradual] as in typing or scrolling, which Back should not retrace
 */
export function select(changes, isGradual = false) {
  if (pendingWrite && !isGradual) writeFragment();
  const before = String(parameters);
  for (const [name, value] of Object.entries(changes)) {
    const text = Array.isArray(value) ? value.join('.') : String(value);
    if (value === null || value === false || text === '') parameters.delete(name);
    else parameters.set(name, text);
  }
  // A focus that outlived its functions would narrow the page to whatever is chosen next.
  if (!parameters.has('functions')) parameters.delete('focus');
  // Browsers limit how often the history may change.
  if (isGradual) pendingWrite = pendingWrite || setTimeout(writeFragment, 150);
  else if (String(parameters) !== before) history.pushState(null, '', `#${parameters}`);
  announce();
}

/**
 * @param {number} id
 * @param {MouseEvent|KeyboardEvent} [event] with Ctrl or Cmd, it is added or taken away
 * @returns {Changes}
 */
export function choosing(id, event) {
  const others = selection.functions.filter((each) => each !== id);
  if (!event || !(event.ctrlKey || event.metaKey)) return { functions: [id], arc: null };
  return {
    functions: others.length < selection.functions.length ? others : [...others, id],
    arc: null,
  };
}

/** @type {(thread: number) => boolean} */
export const hasThread = (thread) => !selection.threads || selection.threads.has(thread);

/** @param {() => void} listener */
export const onSelection = (listener) => listeners.push(listener);

addEventListener('hashchange', () => {
  clearTimeout(pendingWrite);
  pendingWrite = 0;
  parameters = new URLSearchParams(location.hash.slice(1));
  announce();
});
