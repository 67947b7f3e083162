// SPDX-License-Identifier: MIT
// The one box that follows the pointer.
import { facts, fill, html } from './dom.js';

/** @typedef {{title: string, pairs: [string, import('./dom.js').Child][]}} Tip */

const tooltip = html('div', { id: 'tooltip', role: 'tooltip', hidden: true });
document.body.append(tooltip);

export function hideTip() {
  tooltip.hidden = true;
}

/** @type {(tip: Tip|null, x: number, y: number) => void} */
export function showTip(tip, x, y) {
  tooltip.hidden = !tip;
  if (!tip) return;
  fill(tooltip, [html('strong', {}, tip.title), facts(tip.pairs)]);
  const { offsetWidth, offsetHeight } = tooltip;
  const top = y + 24 + offsetHeight > innerHeight ? y - 12 - offsetHeight : y + 18;
  tooltip.style.left = `${Math.max(4, Math.min(x + 14, innerWidth - offsetWidth - 8))}px`;
  tooltip.style.top = `${Math.max(4, top)}px`;
}

/**
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => Tip|null} describe
 */
export function addTips(element, describe) {
  element.addEventListener('pointermove', (event) =>
    showTip(event.buttons ? null : describe(event), event.x, event.y));
  element.addEventListener('pointerleave', hideTip);
}
