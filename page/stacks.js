// SPDX-License-Identifier: MIT
// What does not change with the selection: the tree of stacks, and who calls whom.
import { functionCount, functions, profile } from './data.js';

export const { stacks } = profile;
export const stackCount = stacks.parent.length;

/** Those that were counted, and those that only samples saw. */
export const arcs = {
  caller: [...profile.arcs.caller],
  callee: [...profile.arcs.callee],
};

const arcIds = new Map(arcs.caller.map((caller, id) =>
  [caller * functionCount + arcs.callee[id], id]));

/** @type {(caller: number, callee: number) => number|undefined} */
export const findArc = (caller, callee) => arcIds.get(caller * functionCount + callee);

/** The arc that leads to each stack's innermost function, or -1. */
export const stackArc = stacks.parent.map((parent, stack) => {
  if (!parent) return -1;
  const [caller, callee] = [stacks.function[parent], stacks.function[stack]];
  const known = findArc(caller, callee);
  if (known !== undefined) return known;
  arcIds.set(caller * functionCount + callee, arcs.caller.length);
  arcs.caller.push(caller);
  return arcs.callee.push(callee) - 1;
});

export const shownArcs = [...arcs.caller.keys()].filter((arc) =>
  functions.kind[arcs.caller[arc]] !== 'hidden' && functions.kind[arcs.callee[arc]] !== 'hidden');

/** Links, with 0 for none. */
export const firstChild = new Int32Array(stackCount);
export const nextSibling = new Int32Array(stackCount);
for (let stack = stackCount - 1; stack > 0; stack--) {
  nextSibling[stack] = firstChild[stacks.parent[stack]];
  firstChild[stacks.parent[stack]] = stack;
}

/**
 * Marks the stacks whose key is not that of an outer one, so that recursion counts once.
 * @param {number[]} keys by stack, from -1 up
 * @param {number} keyCount
 */
function markOutermost(keys, keyCount) {
  const marks = new Uint8Array(stackCount);
  const open = new Int32Array(keyCount + 1);
  for (let stack = firstChild[0]; stack;) {
    marks[stack] = Number(open[keys[stack] + 1]++ === 0);
    let next = firstChild[stack];
    for (; !next && stack; stack = stacks.parent[stack]) {
      open[keys[stack] + 1]--;
      next = nextSibling[stack];
    }
    stack = next;
  }
  return marks;
}

export const isOutermostCall = markOutermost(stacks.function, functionCount);
export const isOutermostArc = markOutermost(stackArc, arcs.caller.length);
