// SPDX-License-Identifier: MIT
// What does not change with the selection: the tree of stacks, and who calls whom.
import { functionCount, functions, lazily, profile } from './data.js';

export const { stacks } = profile;
export const stackCount = stacks.parent.length;

/** The outermost frames that stand for callers which are not known.  They call nothing. */
export const unknownCallers = ['<stack cut>', '<callers left out>']
  .map((name) => functions.name.lastIndexOf(name)).filter((id) => id >= 0);

/** The arcs that were counted, followed by those that only samples saw. */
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
  if (!parent || unknownCallers.includes(stacks.function[parent])) return -1;
  const [caller, callee] = [stacks.function[parent], stacks.function[stack]];
  const known = findArc(caller, callee);
  if (known !== undefined) return known;
  arcIds.set(caller * functionCount + callee, arcs.caller.length);
  arcs.caller.push(caller);
  return arcs.callee.push(callee) - 1;
});

export const shownArcs = [...arcs.caller.keys()].filter((arc) =>
  functions.kind[arcs.caller[arc]] !== 'hidden' && functions.kind[arcs.callee[arc]] !== 'hidden');

/**
 * Adds links to a tree of stacks, with 0 for none.
 * @param {typeof stacks} tree
 */
function withLinks(tree) {
  const [firstChild, nextSibling] = [0, 1].map(() => new Int32Array(tree.parent.length));
  for (let stack = tree.parent.length - 1; stack > 0; stack--) {
    nextSibling[stack] = firstChild[tree.parent[stack]];
    firstChild[tree.parent[stack]] = stack;
  }
  return { ...tree, firstChild, nextSibling };
}

export const linkedStacks = withLinks(stacks);

/**
 * Marks the stacks whose key is not that of an outer one, so that recursion counts once.
 * @param {number[]} keys by stack, from -1 up
 * @param {number} keyCount
 */
function markOutermost(keys, keyCount) {
  const { firstChild, nextSibling } = linkedStacks;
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

export const hasRecursion = isOutermostCall.includes(0, 1);

/** The tree in which a recursive call goes back to the outer one, and each stack's place in it. */
export const foldedStacks = lazily(() => {
  const tree = { parent: [stacks.parent[0]], function: [stacks.function[0]] };
  const places = new Int32Array(stackCount);
  /** @type {Map<number, number>} by the parent's place and the function */
  const known = new Map();
  for (let stack = 1; stack < stackCount; stack++) {
    const [parent, id] = [places[stacks.parent[stack]], stacks.function[stack]];
    let place = known.get(parent * functionCount + id) || 0;
    for (let at = parent; at && !place && !isOutermostCall[stack]; at = tree.parent[at]) {
      if (tree.function[at] === id) place = at;
    }
    if (!place) {
      place = tree.parent.push(parent) - 1;
      tree.function.push(id);
    }
    known.set(parent * functionCount + id, place);
    places[stack] = place;
  }
  return { ...withLinks(tree), places };
});
