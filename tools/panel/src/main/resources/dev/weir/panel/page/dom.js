// Data enters the page only through textContent and attributes, so it is never read as markup.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** Leaves unchanged text alone, so that a selection in it lasts. @param {string} id @param {string} text */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(string|Node)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/** Rebuilds an element only if its data has changed. @param {string} id @param {unknown} data @param {() => Node[]} build */
export function rebuild(id, data, build) {
  const element = byId(id);
  const signature = JSON.stringify(data);
  if (shown.get(element) !== signature) element.replaceChildren(...build());
  shown.set(element, signature);
}

/** A colour of the current theme. @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export const CANVAS_FONT = '11px Inter, system-ui, sans-serif';
