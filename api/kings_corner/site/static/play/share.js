// Sharing a screen by its link. The service gives that link a picture for chat apps to show.

/** @import { SheetMaker } from "./dom.js" */

import { button, field, find, h } from "./dom.js";
import { words } from "./words.js";

/** @param {string} path */
export function linkToSend(path) {
  const url = location.origin + path;
  return [
    field(
      words.share.link,
      h("input", { readonly: true, value: url, on: { focus: (event) => event.target.select() } }),
    ),
    "share" in navigator &&
      button(words.share.send, () => navigator.share({ url }).catch(() => {})),
    "clipboard" in navigator && copying(url),
  ].flat();
}

/** @param {string} url */
function copying(url) {
  const { copy, copied, notCopied } = words.share;
  /** @param {string} text */
  const tell = (text) => () => find(":is(dialog[open], #screen) .copied")?.replaceChildren(text);
  return [
    button(copy, () => navigator.clipboard.writeText(url).then(tell(copied), tell(notCopied))),
    h("p", { class: "copied", role: "status" }),
  ];
}

/**
 * @param {string} path
 * @param {string} picture
 * @returns {SheetMaker}
 */
export const shareSheet = (path, picture) => (close) => ({
  title: words.share.name,
  body: [h("img", { class: "preview", src: picture, alt: words.share.picture }), linkToSend(path)],
  actions: button(words.close, close),
});
