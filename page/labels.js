// SPDX-License-Identifier: MIT
// Names for places with little room.  Tips and the side panel have them in full.
import { functions } from './data.js';

const LONG_NAME = 60;

/** @param {string} name */
const isDemangled = (name) => /^[^<].*(\w|[>\]=])\(|::/.test(name);

/** @type {(name: string) => string[]} the brackets of an operator's name enclose nothing */
const tokensOf = (name) => name.match(/operator(?:\(\)|<=>|<<?=?|>>?=?|->\*?| \w+)|[^]/g) || [];

/** @param {string} name */
function withoutArguments(name) {
  const plain = name.replace(/\(anonymous namespace\)::|\[abi:\w+\]| \[clone [^\]]*\]/g, '');
  let [depth, short] = [0, ''];
  for (const token of tokensOf(plain)) {
    if (token === '<' || token === '(') depth++;
    else if (token === '>' || token === ')') depth--;
    else if (!depth) short += token === ' ' ? '\n' : token;
  }
  // Spaces set off the return type and the qualifiers.
  const words = short.split('\n').filter((word) => !/^(const|volatile|&*)$/.test(word));
  return depth || !words.length ? name : words[words.length - 1].replace(/^const::/, '');
}

/** @type {string[]} */
const shortNames = [];

/** @param {number} id */
export function shortName(id) {
  const name = functions.name[id];
  return shortNames[id] || (shortNames[id] = isDemangled(name) ? withoutArguments(name) : name);
}

/**
 * For tables, where a class's template arguments would push the function's own name out of sight.
 * @param {string} name
 */
export function tableName(name) {
  if (name.length <= LONG_NAME || !isDemangled(name)) return name;
  let [depth, short] = [0, ''];
  for (const token of tokensOf(name)) {
    if (token === '>') depth--;
    if (!depth) short += token === '<' ? '<…' : token;
    if (token === '<') depth++;
  }
  return depth ? name : short;
}

/**
 * @param {CanvasRenderingContext2D} context with the font
 * @param {string} text
 * @param {number} room in pixels
 * @param {boolean} [keepsEnd]
 */
export function fitText(context, text, room, keepsEnd) {
  const letters = [...text];
  /** @param {number} length */
  const cut = (length) => (length === letters.length ? text : keepsEnd ?
    `…${letters.slice(-length).join('')}` : `${letters.slice(0, length).join('')}…`);
  let length = Math.min(letters.length, Math.ceil(room / 3));
  for (let needed; length > 1 && (needed = context.measureText(cut(length)).width) > room;) {
    length = Math.max(Math.min(length - 1, Math.ceil(length * room / needed)), 1);
  }
  return cut(length);
}

/** @type {Map<string, string>} */
export const PLACEHOLDER_HELP = new Map([
  ['<profiler>', 'The cost of counting and tracing. It is charged to no function.'],
  ['<unsampled>', 'CPU time that the process used, and no sample saw.'],
  ['<stack cut>', 'Stands for the callers of stacks that were too deep, switched, or in code ' +
    'without unwind tables.'],
  ['<callers left out>', 'Stands for the callers of rare stacks, for which the page has no room.'],
  ['<libraries>', 'Time outside the executable, of which gmon.out has no detail.'],
]);
