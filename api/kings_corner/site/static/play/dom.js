// Building the page. Strings only ever become text nodes, so no name can become markup.

const SVG = "http://www.w3.org/2000/svg";
const DRAWN = ["svg", "line", "polyline", "circle", "text"];

export function h(tag, { on = {}, ...attributes } = {}, ...children) {
  const element = DRAWN.includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.handlers = on;
  for (const type of Object.keys(on)) {
    element.addEventListener(type, (event) => element.handlers[type]?.(event));
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

/** The second half of a double tap is ignored: by then something else may be under the finger. */
export const once = (action) => (event) => event.detail > 1 || event.currentTarget.ariaDisabled === "true" || action(event);

export function button(label, action, attributes = {}) {
  return h("button", { type: "button", "data-key": label, on: { click: once(action) }, ...attributes }, label);
}

export const linkButton = (label, href, kind = "") => h("a", { class: `button ${kind}`, href, "data-key": label }, label);

export const field = (label, control, help) =>
  h("div", { class: "field", "data-key": label }, h("label", {}, h("span", {}, label), control), help && h("small", {}, help));

export function select(choices, chosen, choose) {
  const options = choices.map(([value, label], index) =>
    h("option", { value: index, "data-key": label, selected: String(value) === String(chosen) }, label),
  );
  return h("select", { on: { change: (event) => choose(choices[event.target.value][0]) } }, options);
}

/** Make `parent` hold `children`. What is there already stays, so no tap, focus or typing is lost. */
export function patch(parent, ...children) {
  const spare = [...parent.childNodes];
  const nodes = children.flat(2).filter(Boolean).map((child) => {
    const found = spare.findIndex((old) => old.nodeName === child.nodeName && old.dataset?.key === child.dataset?.key);
    return found < 0 ? child : updated(spare.splice(found, 1)[0], child);
  });
  for (const old of spare) old.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

function updated(old, fresh) {
  if (fresh.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !["style", "open"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const { selectedIndex } = fresh;
  old.handlers = fresh.handlers;
  patch(old, [...fresh.childNodes]);
  if (old.nodeName === "SELECT") old.selectedIndex = selectedIndex;
  if (old.type === "range") old.value = fresh.getAttribute("value");
  return old;
}

/** If what had the keyboard's focus goes, the focus moves to the main action and not to the top. */
export function show(...children) {
  const screen = document.getElementById("screen");
  const focused = screen.contains(document.activeElement) && document.activeElement;
  patch(screen, children);
  if (!focused || document.activeElement !== document.body) return;
  (focused.isConnected ? focused : screen.querySelector("[data-key=main], .primary, .actions > *"))?.focus({ preventScroll: true });
}

/** Show a sheet over the page, or with nothing, put it away. */
export function showSheet(sheet, onDismiss) {
  const dialog = document.getElementById("sheet");
  if (!sheet) return dialog.close();
  const { title, body, actions } = sheet;
  patch(
    dialog,
    h("h2", { id: "sheet-title" }, title),
    h("div", { class: "sheet-body", tabindex: 0, role: "group", "aria-label": title, "data-key": title }, body),
    h("div", { class: "actions" }, actions),
  );
  dialog.oncancel = onDismiss;
  if (!dialog.open) dialog.showModal();
  else if (document.activeElement === document.body) dialog.querySelector(".sheet-body").focus();
}

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export const classes = (base, marks) => [base, ...Object.keys(marks).filter((name) => marks[name])].join(" ");
