// Building the page. Strings only ever become text nodes, so no name can become markup.

/** @typedef {Node | string | false | undefined | 0} Part */
/** @typedef {Part | (Part | Part[])[]} Child Whatever is false is left out. */
/** @typedef {Record<string, (event: any) => unknown>} Handlers */
/** @typedef {{ on?: Handlers, [name: string]: string | number | boolean | undefined | Handlers }} Attributes */
/** @typedef {{ title: string, body: Child, actions: Child }} Sheet */
/** @typedef {(close: () => void) => Sheet} SheetMaker */

const SVG = "http://www.w3.org/2000/svg";
const DRAWN = ["svg", "line", "polyline", "circle", "text"];
/** @type {WeakMap<Node, Handlers>} */
const handlers = new WeakMap();

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector */
export const find = (selector) =>
  /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** @param {string} selector */
export const findAll = (selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, { on = {}, ...attributes } = {}, ...children) {
  const element = DRAWN.includes(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  handlers.set(element, on);
  for (const type of Object.keys(on)) {
    element.addEventListener(type, (event) => handlers.get(element)?.[type]?.(event));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @type {(children: Child[]) => Node[]} */
const nodesOf = (children) =>
  children
    .flat(2)
    .flatMap((child) => (!child ? [] : typeof child === "string" ? new Text(child) : child));

/**
 * The second half of a double tap is ignored, because by then something else may be under the finger.
 * @param {() => unknown} action
 * @returns {(event: MouseEvent & { currentTarget: Element }) => unknown}
 */
export const once = (action) => (event) =>
  event.detail > 1 || event.currentTarget.ariaDisabled === "true" || action();

/** @type {(label: string, action: () => unknown, attributes?: Attributes) => Element} */
export const button = (label, action, attributes = {}) =>
  h(
    "button",
    { type: "button", "data-key": label, on: { click: once(action) }, ...attributes },
    label,
  );

/** @type {(label: string, href: string, kind?: string, attributes?: Attributes) => Element} */
export const linkButton = (label, href, kind = "", attributes = {}) =>
  h("a", { class: `button ${kind}`, href, "data-key": label, ...attributes }, label);

/** @type {(label: string, control: Child, help?: string) => Element} */
export const field = (label, control, help) =>
  h(
    "div",
    { class: "field", "data-key": label },
    h("label", {}, h("span", {}, label), control),
    help && h("small", {}, help),
  );

/**
 * @template T
 * @param {[T, string][]} choices Each is a value and its label.
 * @param {unknown} chosen
 * @param {(value: T) => unknown} choose
 */
export function select(choices, chosen, choose) {
  const options = choices.map(([value, label], index) =>
    h(
      "option",
      { value: index, "data-key": label, selected: String(value) === String(chosen) },
      label,
    ),
  );
  return h(
    "select",
    { on: { change: (event) => choose(choices[event.target.value][0]) } },
    options,
  );
}

/**
 * Makes `parent` hold `children`. What is there already stays, so no tap, focus or typing is lost.
 * @param {Node} parent
 * @param {Child[]} children
 */
function patch(parent, ...children) {
  /** @param {Node} node */
  const keyOf = (node) =>
    `${node.nodeName} ${node instanceof Element && node.getAttribute("data-key")}`;
  const spare = [...parent.childNodes];
  const nodes = nodesOf(children).map((child) => {
    const found = spare.findIndex((old) => keyOf(old) === keyOf(child));
    return found < 0 ? child : updated(spare.splice(found, 1)[0], child);
  });
  for (const old of spare) old.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node)
      parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function updated(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  const isNewValue = old.getAttribute("value") !== fresh.getAttribute("value");
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !["style", "open"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = fresh instanceof HTMLSelectElement ? fresh.selectedIndex : 0;
  handlers.set(old, handlers.get(fresh) ?? {});
  patch(old, [...fresh.childNodes]);
  if (old instanceof HTMLSelectElement) old.selectedIndex = chosen;
  // A field that has been used ignores its attribute. A space that is being typed must stay.
  const isStale = old instanceof HTMLInputElement && old.value.trim() !== old.defaultValue;
  if (isStale && (isNewValue || old.type === "range")) old.value = old.defaultValue;
  return old;
}

/**
 * If what had the keyboard's focus goes, the focus moves to the main action and not to the top.
 * @param {Child[]} children
 */
export function show(...children) {
  const focused = byId("screen").contains(document.activeElement) && document.activeElement;
  patch(byId("screen"), ...children);
  if (!(focused instanceof HTMLElement) || document.activeElement !== document.body) return;
  const main = "#screen :is([data-key=main], .primary, .actions > *)";
  (focused.isConnected ? focused : find(main))?.focus({ preventScroll: true });
}

/**
 * Shows a sheet over the page, or with none, puts it away.
 * @param {SheetMaker | false} [make]
 * @param {() => void} [close]
 */
export function showSheet(make, close = () => {}) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("sheet"));
  if (!make) return dialog.close();
  const { title, body, actions } = make(close);
  patch(
    dialog,
    h("h2", { id: "sheet-title" }, title),
    h(
      "div",
      { class: "sheet-body", tabindex: 0, role: "group", "aria-label": title, "data-key": title },
      body,
    ),
    h("div", { class: "actions" }, actions),
  );
  dialog.oncancel = close;
  if (!dialog.open) dialog.showModal();
  else if (document.activeElement === document.body) find(".sheet-body")?.focus();
}

/** @type {(base: string, marks: Record<string, unknown>) => string} */
export const classes = (base, marks) =>
  [base, ...Object.keys(marks).filter((name) => marks[name])].join(" ");
