// SPDX-License-Identifier: MIT
// The trees of the flame graph.  A branch grows only when it is looked at.
import { functions } from './data.js';
import { figures } from './figures.js';
import { firstChild, nextSibling, stacks } from './stacks.js';

/**
 * @typedef {object} Branch
 * @property {number} id its function; -1 at the root
 * @property {number} time
 * @property {Branch|null} parent
 * @property {number[]} members top-down its stack; bottom-up, pairs of a stack and a time
 */

/** @type {(branch: Branch) => Branch[]} */
function calleeBranches(branch) {
  const { stackTotal } = figures();
  const children = [];
  for (let stack = firstChild[branch.members[0]]; stack; stack = nextSibling[stack]) {
    const time = stackTotal[stack];
    if (time > 0) {
      children.push({ id: stacks.function[stack], time, parent: branch, members: [stack] });
    }
  }
  return children;
}

/** @type {(branch: Branch) => Branch[]} */
function callerBranches(branch) {
  /** @type {Map<number, Branch>} */
  const children = new Map();
  for (let i = 0; i < branch.members.length; i += 2) {
    const [stack, time] = [branch.members[i], branch.members[i + 1]];
    if (!stack) continue;
    const id = stacks.function[stack];
    const child = children.get(id) || { id, time: 0, parent: branch, members: [] };
    children.set(id, child);
    child.time += time;
    child.members.push(stacks.parent[stack], time);
  }
  return [...children.values()];
}

/** @param {boolean} isBottomUp */
export function flameTree(isBottomUp) {
  const { stackSelf, stackTotal } = figures();
  /** @type {Branch} */
  const root = { id: -1, time: stackTotal[0], parent: null, members: isBottomUp ? [] : [0] };
  if (isBottomUp) stackSelf.forEach((time, stack) => time > 0 && root.members.push(stack, time));
  return {
    root,
    /** @param {Branch} branch the heaviest come first */
    childrenOf: (branch) => (isBottomUp ? callerBranches : calleeBranches)(branch).sort((a, b) =>
      b.time - a.time || (functions.name[a.id] < functions.name[b.id] ? -1 : 1)),
  };
}

/** @param {Branch} branch */
export function pathTo(branch) {
  const path = [];
  for (let at = branch; at.parent; at = at.parent) path.push(at.id);
  return path.reverse();
}

/**
 * The time of the stacks that have any of the functions.
 * @param {Set<number>} ids
 */
export function timeThrough(ids) {
  const { stackTotal } = figures();
  const isInside = new Uint8Array(stackTotal.length);
  let time = 0;
  for (let stack = 1; stack < stackTotal.length; stack++) {
    const isUnder = isInside[stacks.parent[stack]];
    isInside[stack] = isUnder || Number(ids.has(stacks.function[stack]));
    if (isInside[stack] && !isUnder) time += stackTotal[stack];
  }
  return time;
}
