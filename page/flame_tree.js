// SPDX-License-Identifier: MIT
// The trees of the flame graph.  A branch grows only when it is looked at.
import { functions } from './data.js';
import { figures } from './figures.js';
import { foldedStacks, linkedStacks, stacks } from './stacks.js';

/**
 * @typedef {object} Branch
 * @property {number} id its function; -1 at the root
 * @property {number} time
 * @property {number} [self] known only top-down
 * @property {Branch|null} parent
 * @property {number[]} members top-down its stack; bottom-up, pairs of a stack and a time
 */

/** @typedef {typeof linkedStacks & {self: Float64Array, total: Float64Array}} TimedTree */

/** @type {(isFolded: boolean) => TimedTree} */
function timedTree(isFolded) {
  const { stackSelf, stackTotal } = figures();
  if (!isFolded) return { ...linkedStacks, self: stackSelf, total: stackTotal };
  const tree = foldedStacks();
  const self = new Float64Array(tree.parent.length);
  stackSelf.forEach((time, stack) => (self[tree.places[stack]] += time));
  const total = self.slice();
  for (let stack = total.length - 1; stack > 0; stack--) total[tree.parent[stack]] += total[stack];
  return { ...tree, self, total };
}

/** @type {(tree: TimedTree, branch: Branch) => Branch[]} */
function calleeBranches(tree, branch) {
  const children = [];
  for (let stack = tree.firstChild[branch.members[0]]; stack; stack = tree.nextSibling[stack]) {
    const [time, self] = [tree.total[stack], tree.self[stack]];
    if (time > 0) {
      children.push({ id: tree.function[stack], time, self, parent: branch, members: [stack] });
    }
  }
  return children;
}

/** @type {(tree: TimedTree, branch: Branch) => Branch[]} */
function callerBranches(tree, branch) {
  /** @type {Map<number, Branch>} */
  const children = new Map();
  for (let i = 0; i < branch.members.length; i += 2) {
    const [stack, time] = [branch.members[i], branch.members[i + 1]];
    if (!stack) continue;
    const id = tree.function[stack];
    const child = children.get(id) || { id, time: 0, parent: branch, members: [] };
    children.set(id, child);
    child.time += time;
    child.members.push(tree.parent[stack], time);
  }
  return [...children.values()];
}

/**
 * @param {boolean} isBottomUp
 * @param {boolean} isFolded
 */
export function flameTree(isBottomUp, isFolded) {
  const tree = timedTree(isFolded);
  const grow = isBottomUp ? callerBranches : calleeBranches;
  /** @type {Branch} */
  const root = { id: -1, time: tree.total[0], parent: null, members: isBottomUp ? [] : [0] };
  if (isBottomUp) tree.self.forEach((time, stack) => time > 0 && root.members.push(stack, time));
  return {
    root,
    /** @param {Branch} branch the heaviest come first */
    childrenOf: (branch) => grow(tree, branch).sort((a, b) =>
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
