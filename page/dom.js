// SPDX-License-Identifier: MIT
// Makes elements.  Text only ever enters the page as text nodes and attributes.

/** @typedef {Node|string|null|false} Child */
/** @typedef {Record<string, string|number|boolean|((event: any) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes a function listens to the event of that name
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  return append(element, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
function append(element, children) {
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/**
 * Replaces the children.  The focus stays with the one that has the same data-key.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const active = document.activeElement;
  const key = active && element.contains(active) && active.getAttribute('data-key');
  element.replaceChildren();
  append(element, children);
  const heir = key && element.querySelector(`[data-key="${key}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  return element;
}

/** @type {(label: string, click: () => void, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, click, attributes = {}) =>
  html('button', { type: 'button', click, ...attributes }, label);

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {Record<string, string>} titles by value
 * @param {(value: string) => void} choose
 */
export function choice(label, titles, choose) {
  const buttons = Object.entries(titles).map(([value, title]) =>
    button(title, () => choose(value), { value }));
  return {
    element: html('span', { class: 'choice', role: 'group', 'aria-label': label }, ...buttons),
    /** @param {string} value */
    show(value) {
      for (const each of buttons) each.setAttribute('aria-pressed', String(each.value === value));
    },
  };
}

/** @param {[string, Child][]} pairs those without a value are left out */
export const facts = (pairs) => html('dl', { class: 'facts' }, ...pairs
  .filter(([, value]) => value)
  .map(([term, value]) => html('div', {}, html('dt', {}, term), html('dd', {}, value))));

/** @type {(colour: string, label: string) => HTMLElement} */
export const swatch = (colour, label) =>
  html('span', { class: 'swatch' }, html('i', { style: `background:${colour}` }), label);

/** @param {string} text */
export const emptiness = (text) => html('p', { class: 'empty' }, text);

/**
 * Unlike scrollIntoView, this leaves the page itself where it is.
 * @param {Element} scroller
 * @param {Element} element
 * @param {boolean} isAcrossToo
 */
export function centreIn(scroller, element, isAcrossToo) {
  const [outer, inner] = [scroller, element].map((each) => each.getBoundingClientRect());
  scroller.scrollBy(
    isAcrossToo ? inner.x - outer.x + (inner.width - scroller.clientWidth) / 2 : inner.x - outer.x,
    inner.y - outer.y + (inner.height - scroller.clientHeight) / 2);
}

/**
 * Follows a drag with the main button.  One that hardly moves is a click.
 * @param {HTMLElement} element
 * @param {{move: (start: PointerEvent, now: PointerEvent) => void,
 *   end?: (start: PointerEvent, now: PointerEvent) => void,
 *   click?: (event: PointerEvent) => void}} handlers
 */
export function onDrag(element, handlers) {
  /** @type {PointerEvent|null} */
  let start = null;
  let hasMoved = false;
  element.addEventListener('pointerdown', (event) => {
    start = event.button ? null : event;
    hasMoved = false;
  });
  element.addEventListener('pointermove', (event) => {
    if (!start || !event.buttons) return;
    if (!hasMoved && Math.hypot(event.x - start.x, event.y - start.y) < 4) return;
    hasMoved = true;
    element.setPointerCapture(event.pointerId);
    handlers.move(start, event);
  });
  element.addEventListener('pointerup', (event) => {
    if (start && hasMoved && handlers.end) handlers.end(start, event);
    if (start && !hasMoved && handlers.click) handlers.click(event);
    start = null;
  });
}

/**
 * @param {Element} element
 * @param {Record<string, (event: KeyboardEvent) => void>} actions by key
 */
export function onKeys(element, actions) {
  element.addEventListener('keydown', (plain) => {
    const event = /** @type {KeyboardEvent} */ (plain);
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key](event);
  });
}
