// Pixel art on canvases of any size.

import { catalog } from "./api.js";

export const FIELD = catalog.art.field; // cells along a side

export function newLayer(side = FIELD) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  return canvas.getContext("2d");
}

/**
 * Return a context on which a unit is a cell. The canvas keeps a whole number of pixels to a cell,
 * and the browser shrinks it to fit, so that cells stay both sharp and even.
 */
export function fitted(canvas) {
  const scale = Math.min(
    Math.max(Math.ceil((canvas.clientWidth * devicePixelRatio) / FIELD), 1),
    6,
  );
  if (canvas.width !== scale * FIELD) canvas.width = canvas.height = scale * FIELD;
  const context = canvas.getContext("2d");
  context.setTransform(scale, 0, 0, scale, 0, 0);
  context.imageSmoothingEnabled = false;
  return context;
}
