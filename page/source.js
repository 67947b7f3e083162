// SPDX-License-Identifier: MIT
// Source files, with the time and count of each line.
import { baseName, functions, profile } from './data.js';
import { lastChosen, sourceFileOf } from './details.js';
import { button, centreIn, fill, html } from './dom.js';
import { figures } from './figures.js';
import { shortName } from './labels.js';
import { choosing, select, selection, setting } from './selection.js';
import { stacks } from './stacks.js';
import { shareCell } from './table.js';
import { countText, durationText, percentText, quantityText } from './units.js';

/** @typedef {import('./data.js').SourceFile} SourceFile */

const listedFiles = profile.source ? profile.source.files : [];
const missingFiles = profile.source ? profile.source.missing : [];
const firstFile = listedFiles.find(({ path }) => !path.startsWith('/usr/')) || listedFiles[0];
/** The browser lays out only the blocks that are in sight. */
const BLOCK_LINES = 100;

/** @param {SourceFile} file */
function lineTimes(file) {
  const { isWhole, bucketTime } = figures();
  const buckets = profile[selection.clock];
  if (isWhole) return new Map(file.line.map((line, i) => [line, file.time[i]]));
  /** @type {Map<number, number>} */
  const times = new Map();
  buckets.line.forEach((line, bucket) => {
    if (buckets.file[bucket] !== file.id) return;
    times.set(line, (times.get(line) || 0) + bucketTime[bucket]);
  });
  return times;
}

/** @typedef {{file: SourceFile, line: number, time: number}} HotLine */

/**
 * Inlining can put all of a function's time in other files than its own.
 * @param {number|undefined} id
 */
function hotLinesOf(id) {
  const { bucketTime } = figures();
  const buckets = profile[selection.clock];
  const files = new Map(listedFiles.map((file) => [file.id, file]));
  /** @type {Map<string, HotLine>} */
  const lines = new Map();
  buckets.line.forEach((line, bucket) => {
    const file = files.get(buckets.file[bucket]);
    if (!file || !bucketTime[bucket] || stacks.function[buckets.stack[bucket]] !== id) return;
    const hot = lines.get(`${file.id}:${line}`) || { file, line, time: 0 };
    hot.time += bucketTime[bucket];
    lines.set(`${file.id}:${line}`, hot);
  });
  return [...lines.values()].sort((a, b) => b.time - a.time);
}

/** @param {SourceFile} file */
function coverageText({ count, hasLineCounts }) {
  const known = count.filter((each) => each >= 0);
  const run = known.filter(Boolean).length;
  if (hasLineCounts) return `${percentText(run, known.length)} of ${known.length} lines ran`;
  return run ? `${run} of ${quantityText(known.length, 'function')} ran` : '';
}

/** @param {number|undefined} count It is -1 for none, and -2 if gcov's is negative. */
function lineCountText(count) {
  if (count === -2) return '?????';
  return count === 0 ? 'never ran' : count !== undefined && count > 0 && countText(count);
}

/** @param {SourceFile} file */
function listFile(file) {
  const counts = new Map(file.line.map((line, i) => [line, file.count[i]]));
  const starts = new Map([...functions.file.keys()].filter((id) => functions.file[id] === file.id)
    .map((id) => [functions.line[id], id]));
  const isCounted = file.hasLineCounts || file.count.some((count) => count > 0);
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();
  /** @type {import('./dom.js').Child[]} */
  const all = [];
  let number = 1;
  /** @param {number} next */
  const gap = (next) => next > number &&
    html('div', { class: 'gap' }, `${quantityText(next - number, 'line')} left out`);
  for (const text of file.text) {
    if (typeof text === 'number') {
      all.push(gap(text));
      number = text;
      continue;
    }
    const [count, id] = [isCounted ? counts.get(number) : undefined, starts.get(number)];
    const row = html('div', { class: count === 0 ? 'line unrun' : 'line' },
      html('span'), html('span'),
      html('span', {}, lineCountText(count)),
      html('span', { class: 'faint' }, id === undefined ? String(number) :
        button(String(number), () => select(choosing(id)), { title: functions.name[id] })),
      html('code', {}, text));
    rows.set(number++, row);
    all.push(row);
  }
  all.push(gap(file.lineCount + 1));
  const lines = all.filter(Boolean);
  const blocks = [];
  for (let at = 0; at < lines.length; at += BLOCK_LINES) {
    const block = lines.slice(at, at + BLOCK_LINES);
    blocks.push(html('div', { class: 'block', style: `--lines:${block.length}` }, ...block));
  }
  return { file, rows, blocks };
}

/** @returns {import('./data.js').Panel} */
function createSource() {
  /** @type {HTMLSelectElement} */
  const chooser = html('select', {
    'aria-label': 'File',
    change: () => select({ file: chooser.value }),
  }, ...listedFiles.map(({ id, path, time }) => html('option', { value: id, title: path },
    `${baseName(path)}  (${percentText(time.reduce((a, b) => a + b, 0), profile.total)})`)));
  const head = html('div', { class: 'line head' });
  const body = html('div');
  const scroller = html('div', { class: 'scroller source', tabindex: 0 }, head, body);
  const hotLines = html('span', { class: 'legend hot-lines' });
  const footer = html('div', { class: 'controls footer faint' });
  /** @type {ReturnType<typeof listFile>|null} */
  let listing = null;
  /** @type {HTMLElement[]} */
  let timed = [];
  /** @type {number|undefined} */
  let followed;

  /** @param {number} line */
  function goTo(line) {
    const row = listing && listing.rows.get(line);
    for (const each of body.querySelectorAll('.current')) each.classList.remove('current');
    if (!row) return;
    row.classList.add('current');
    centreIn(scroller, row, false);
  }

  /** @type {(shown: SourceFile, times: [number, number][]) => void} */
  function showHotLines(shown, times) {
    const id = lastChosen();
    const own = hotLinesOf(id);
    const lines = own.length ? own : times.map(([line, time]) => ({ file: shown, line, time }));
    const title = id !== undefined && own.length ? `Hottest in ${shortName(id)}` : 'Hottest lines';
    fill(hotLines, selection.clock === 'elapsed' ? ['Lines have only CPU time.'] :
      [lines.length > 0 && title, ...lines.slice(0, 5).map(({ file, line, time }, rank) => {
        const place = file === shown ? line : `${baseName(file.path)}:${line}`;
        return button(`${place} (${percentText(time, figures().time)})`, () => {
          if (file !== shown) select({ file: file.id });
          goTo(line);
        }, { 'data-key': rank });
      })]);
  }

  /** @type {(rows: Map<number, HTMLElement>, times: [number, number][]) => void} */
  function showTimes(rows, times) {
    for (const row of timed) {
      row.style.removeProperty('--heat');
      for (const cell of [...row.children].slice(0, 2)) fill(cell, []);
    }
    timed = times.flatMap(([line, time]) => {
      const row = rows.get(line);
      if (!row) return [];
      row.style.setProperty('--heat', String(0.06 + 0.4 * time / times[0][1]));
      fill(row.children[0], [durationText(time)]);
      fill(row.children[1], [shareCell(time, figures().time)]);
      return [row];
    });
  }

  return {
    element: html('div', { class: 'framed' }, html('div', { class: 'controls' }, chooser, hotLines),
      scroller, footer),
    update() {
      const id = lastChosen();
      const own = id === undefined ? undefined : sourceFileOf(id);
      const named = listedFiles.find((each) => String(each.id) === setting('file'));
      if (own && named && named !== own && listing && id !== followed) {
        select({ file: null }, true);
        return;
      }
      const file = named || own || (listing ? listing.file : firstFile);
      const isNew = !listing || listing.file !== file;
      if (!listing || isNew) {
        listing = listFile(file);
        fill(body, listing.blocks);
        scroller.style.setProperty('--columns', String(file.text.reduce(
          (/** @type {number} */ most, text) => Math.max(most, String(text).length), 0)));
      }
      const times = [...lineTimes(file)].filter(([, time]) => time > 0).sort((a, b) => b[1] - a[1]);
      showTimes(listing.rows, times);
      chooser.value = String(file.id);
      fill(head, ['Self', '', file.hasLineCounts ? 'Count' : 'Calls', 'Line']
        .map((title) => html('span', {}, title)));
      showHotLines(file, times);
      footer.textContent = [file.path, coverageText(file),
        !figures().isWhole && 'counts are of the whole run',
        missingFiles.length &&
          `${quantityText(missingFiles.length, 'other file')} not found; -I names directories`,
      ].filter(Boolean).join(' · ');
      footer.title = missingFiles.join('\n');
      if (id !== undefined && own === file && (isNew || id !== followed)) goTo(functions.line[id]);
      else if (isNew && times.length) goTo(times[0][0]);
      followed = id;
    },
  };
}

function sourceObstacle() {
  if (listedFiles.length) return null;
  if (!profile.source) return 'The source was left out of this report, with -J.';
  return missingFiles.length ?
    `The source files, such as ${missingFiles[0]}, were not found. Name their directory with -I.` :
    'No source lines are known. Build the program with -g.';
}

/** @type {import('./data.js').View} */
export const sourceView = {
  name: 'source',
  title: 'Source',
  obstacle: sourceObstacle(),
  create: createSource,
};
