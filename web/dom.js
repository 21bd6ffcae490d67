// Makes elements. Text only ever reaches a page as text nodes.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */
/** @typedef {Node | string | number | false | null | undefined} Child */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * For anything with a `value` or a `disabled`.
 * @param {string} id
 */
export function control(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {Element} T
 * @param {T} made
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false && value !== null && value !== undefined) made.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child || child === 0) made.append(child instanceof Node ? child : String(child));
  }
  return made;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces the children, and gives the focus to the one with the same `data-key`, so that a keyboard keeps its place.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  parent.replaceChildren();
  fill(parent, {}, children);
  if (key)
    /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${key}"]`))?.focus({ preventScroll: true });
}

/**
 * Unlike `scrollIntoView`, it leaves the page itself where it is.
 * @param {HTMLElement} list
 * @param {Element | null} item
 */
export function scrollWithin(list, item) {
  if (!item) return;
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}

/**
 * Adds a keyboard shortcut, which is ignored while a field has the focus.
 * @param {string} key
 * @param {() => unknown} action
 * @param {() => boolean} isActive
 */
export function onKey(key, action, isActive = () => true) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const isTyped =
      target.closest("input:not([type=checkbox], [type=range]), textarea, dialog") ||
      (key.length > 1 && target.closest("[type=range], [role=tablist]"));
    // A select element uses the up and down keys itself, but left and right still step through the game.
    const isChosen = target.closest("select") && !["ArrowLeft", "ArrowRight"].includes(key);
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    if (event.key !== key || event.defaultPrevented || isTyped || isChosen || isModified || !isActive()) return;
    event.preventDefault();
    action();
  });
}

/**
 * The four buttons below a board, and their keys.
 * @param {(by: number) => void} step
 */
export function onSteps(step) {
  /** @type {[string, string, number][]} */
  const steps = [
    ["first", "Home", -Infinity],
    ["back", "ArrowLeft", -1],
    ["forward", "ArrowRight", 1],
    ["last", "End", Infinity],
  ];
  for (const [button, key, by] of steps) {
    byId(button).addEventListener("click", () => step(by));
    onKey(key, () => step(by));
  }
}

/**
 * Where a page may not write to the clipboard, the person is shown the text to copy.
 * @param {string} text
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    prompt("Copy this:", text);
    return false;
  }
}

/**
 * Our name, and the names of cells and files, stay as they are.
 * @param {string} text
 */
export function capital(text) {
  return /^(fivefold|[a-z]\d|\S+\.\w)/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} chance */
export function percent(chance) {
  return `${Math.round(100 * chance)}%`;
}

/** @param {number} millis */
export function clockFace(millis) {
  const tenths = Math.max(0, Math.floor(millis / 100));
  const seconds = String(Math.floor(tenths / 10) % 60).padStart(2, "0");
  return `${Math.floor(tenths / 600)}:${seconds}${tenths < 200 ? `.${tenths % 10}` : ""}`;
}
