// Turns taps, drags and keys into moves. A move that is not listed is sent too, for the service to explain.

const DRAG_PIXELS = 8;

/** The legal move that takes the selected card or pile to `to_pile`, if there is one. */
export function moveTo({ selected, legalMoves }, to_pile) {
  const { card, from_pile } = selected ?? {};
  return selected && legalMoves.find((move) => move.to_pile === to_pile && move.card === card && move.from_pile === from_pile);
}

export function tapCard(page, card) {
  if (page.replay.isBehind) page.replay.skip();
  pickUp(page, page.selected?.card !== card && { card });
}

export function tapPile(page, pile) {
  if (page.replay.isBehind) return page.replay.skip();
  if (page.selected && page.selected.from_pile !== pile.name) return drop(page, pile.name);
  const canLift = !page.selected && pile.cards.length && page.legalMoves.length;
  pickUp(page, canLift && { from_pile: pile.name });
}

/** A hint stands for as long as it is followed, and leads the focus on. */
function pickUp(page, selected) {
  const { advice } = page;
  const isAdvised = selected && advice && selected.card === advice.card && selected.from_pile === advice.from_pile;
  page.update({ selected: selected || undefined, ...(!isAdvised && { message: undefined, advice: undefined }) });
  if (isAdvised) document.querySelector(`[data-place="${advice.to_pile}"]`).focus();
}

function drop(page, to_pile) {
  return page.turn.move(moveTo(page, to_pile) ?? { type: page.selected.card ? "play" : "shift", ...page.selected, to_pile });
}

export function enableGestures(page) {
  addEventListener("keydown", (event) => {
    if (!page.game?.round || document.querySelector("dialog[open]") || event.altKey) return;
    const isUndo = event.key.toLowerCase() === (event.ctrlKey || event.metaKey ? "z" : "u");
    if (isUndo && page.game.rules.undo) page.turn.move({ type: "undo" });
    if (event.key === "Escape") page.update({ selected: undefined });
  });
  addEventListener("pointerdown", (down) => {
    const source = down.target.closest("[data-lift]");
    if (source && down.isPrimary && page.legalMoves.length) drag(page, source, down);
  });
}

function drag(page, source, down) {
  const ending = new AbortController();
  const cards = [...source.querySelectorAll(".card")];
  const selected = source.dataset.place ? { from_pile: source.dataset.place } : { card: source.dataset.lift };
  let isDragging = false;

  function follow(event) {
    const [x, y] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (!isDragging && Math.hypot(x, y) < DRAG_PIXELS) return;
    if (!isDragging) pickUp(page, selected);
    isDragging = true;
    for (const card of cards) Object.assign(card.style, { translate: `${x}px ${y}px`, zIndex: 9 });
  }

  function release(event) {
    ending.abort();
    if (!isDragging) return;
    // The click that ends a drag is not a tap.
    const ignoring = { capture: true, signal: AbortSignal.timeout(50) };
    addEventListener("click", (click) => click.stopPropagation(), ignoring);
    const target = event.type === "pointerup" && document.elementFromPoint(event.clientX, event.clientY)?.closest(".pile");
    if (target && target !== source && page.selected) drop(page, target.dataset.place);
    for (const card of cards) Object.assign(card.style, { translate: "", zIndex: "" });
  }

  addEventListener("pointermove", follow, { signal: ending.signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: ending.signal });
}
