// The palette, and what the pointer does on the board.

import { $, choice, chosen, setOptions, tell } from "/shared/page.js";
import { catalog, getImage } from "/shared/api.js";
import { FIELD, newLayer } from "/shared/canvases.js";
import {
  GROUND,
  POINT,
  POINT_KINDS,
  SIDE,
  blankDraft,
  mapOf,
  mirrored,
  paint,
  removePoints,
  togglePoints,
} from "./draft.js";

const SQUARE = (POINT * FIELD) / SIDE;

/** Fill the palette from the server's picture of a map with a patch of everything. Return a tile for each glyph. */
export async function makePalette() {
  const tools = [...Object.keys(catalog.terrain), ...Object.keys(POINT_KINDS)];
  const places = tools.map((_, index) => ({
    x: 2 + 6 * (index % 5),
    y: 14 + 6 * Math.floor(index / 5),
  }));
  const sampler = { ...blankDraft(), points: [] };
  tools.forEach((kind, index) => {
    const { x, y } = places[index];
    if (POINT_KINDS[kind]) sampler.points.push({ kind, x, y });
    else paint(sampler, [{ x: x - 1, y: y - 1, size: POINT + 2 }], catalog.terrain[kind]);
  });
  const picture = await getImage("maps/picture", mapOf(sampler));
  const tiles = {};
  tools.forEach((kind, index) => {
    const tile = newLayer(SQUARE);
    tile.drawImage(
      picture,
      (-places[index].x * SQUARE) / POINT,
      (-places[index].y * SQUARE) / POINT,
    );
    $(POINT_KINDS[kind] ? "points" : "terrain").append(choice("tool", kind, tile.canvas, kind));
    tiles[catalog.terrain[kind]] = tile.canvas;
  });
  $("terrain").querySelector("[value=brick]").checked = true;
  setOptions($("mirror"), ["none", ...Object.keys(catalog.symmetries)], "half-turn");
  return tiles;
}

export function listenToPointer(canvas, board, work) {
  let stroke = null; // the pointer that is down: whether it erases, and where it last was

  function boxesAt(place) {
    const snap = Number(chosen("brush"));
    const size = POINT_KINDS[chosen("tool")] && !stroke?.erases ? POINT : snap;
    return mirrored(board.boxAt(place, size, snap), catalog.symmetries[$("mirror").value]);
  }

  function drawTo({ clientX, clientY }) {
    const [dx, dy] = [clientX - stroke.clientX, clientY - stroke.clientY];
    const steps = Math.ceil((2 * SIDE * Math.hypot(dx, dy)) / canvas.clientWidth) || 1; // so a quick drag has no gaps
    for (let step = steps - 1; step >= 0; step--) {
      const boxes = boxesAt({
        clientX: clientX - (dx * step) / steps,
        clientY: clientY - (dy * step) / steps,
      });
      paint(work.draft, boxes, stroke.erases ? GROUND : catalog.terrain[chosen("tool")]);
      if (stroke.erases) removePoints(work.draft, boxes);
    }
    Object.assign(stroke, { clientX, clientY });
    work.touch();
  }

  function placePoint(event) {
    try {
      togglePoints(work.draft, boxesAt(event), chosen("tool"));
    } catch (error) {
      tell(error.message, "alert");
    }
    work.commit();
  }

  canvas.onpointerdown = (event) => {
    if (stroke || event.button === 1) return;
    const { pointerId, clientX, clientY } = event;
    const erases = event.button === 2;
    if (POINT_KINDS[chosen("tool")] && !erases) return placePoint(event);
    canvas.setPointerCapture(pointerId);
    stroke = { pointerId, erases, clientX, clientY };
    drawTo(event);
  };
  canvas.onpointermove = (event) => {
    board.brushes = event.pointerType === "touch" ? [] : boxesAt(event);
    if (event.pointerId === stroke?.pointerId) drawTo(event);
    else board.draw();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.pointerId !== stroke?.pointerId) return;
    stroke = null;
    work.commit();
  };
  canvas.onpointerleave = () => {
    board.brushes = [];
    board.draw();
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
}
