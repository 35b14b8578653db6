// Draws a draft: the server's picture of it, strokes that are newer than that, and marks on top.

import { FIELD, fitted, newLayer } from "/shared/canvases.js";
import { POINT, SIDE } from "./draft.js";

const CELLS = FIELD / SIDE; // in a half-square

export class Board {
  /** What is drawn over the map. Call `draw` after changing them. */
  faults = []; // points, in squares
  heat = null; // amounts, as [y][x]
  brushes = []; // boxes
  #canvas;
  #work;
  #tiles;
  #picture = null;

  /** `tiles` has a square's picture for each glyph. */
  constructor(canvas, work, tiles) {
    [this.#canvas, this.#work, this.#tiles] = [canvas, work, tiles];
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  setPicture(image, cells) {
    this.#picture = { image, cells };
  }

  /** Return the box of a size, on a grid of `snap`, that is under the pointer. */
  boxAt({ clientX, clientY }, size, snap) {
    const { left, top, width } = this.#canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((at) => {
      const snapped = Math.round(((at / width) * SIDE - size / 2) / snap) * snap;
      return Math.min(Math.max(snapped, 0), SIDE - size);
    });
    return { x, y, size };
  }

  draw() {
    const screen = fitted(this.#canvas);
    if (this.#picture) screen.drawImage(this.#picture.image, 0, 0);
    this.#drawNewStrokes(screen);
    if (this.heat) drawHeat(screen, this.heat);
    else drawGrid(screen);
    for (const [x, y] of this.faults)
      drawFault(screen, { x: x * POINT, y: y * POINT, size: POINT });
    for (const box of this.brushes) outline(screen, box, "#fff", "#fff3", 0.6);
  }

  #drawNewStrokes(screen) {
    this.#work.draft.cells.forEach((row, y) =>
      row.forEach((glyph, x) => {
        if (glyph === this.#picture?.cells[y][x]) return;
        const part = [x % POINT, y % POINT, 1, 1].map((length) => length * CELLS);
        screen.drawImage(this.#tiles[glyph], ...part, x * CELLS, y * CELLS, CELLS, CELLS);
      }),
    );
  }
}

function drawGrid(screen) {
  screen.fillStyle = "#0002";
  for (let at = POINT * CELLS; at < FIELD; at += POINT * CELLS) {
    screen.fillRect(at - 0.15, 0, 0.3, FIELD);
    screen.fillRect(0, at - 0.15, FIELD, 0.3);
  }
}

/** Dark where there is none, and through purple and orange to pale yellow where there is most. */
function drawHeat(screen, amounts) {
  const [layer, most] = [newLayer(SIDE), Math.max(...amounts.flat()) || 1];
  amounts.forEach((row, y) =>
    row.forEach((amount, x) => {
      const share = (amount / most) ** 0.7;
      layer.fillStyle = `hsl(${255 + 160 * share} 90% ${10 + 62 * share}% / ${0.4 + 0.5 * share})`;
      layer.fillRect(x, y, 1, 1);
    }),
  );
  screen.imageSmoothingEnabled = true;
  screen.drawImage(layer.canvas, 0, 0, FIELD, FIELD);
}

function drawFault(screen, box) {
  outline(screen, box, "#fff", "#e0001b99", 1);
  Object.assign(screen, { fillStyle: "#fff", font: "bold 13px sans-serif", textAlign: "center" });
  screen.fillText("!", (box.x + 1) * CELLS, (box.y + 1.6) * CELLS);
}

function outline(screen, { x, y, size }, strokeStyle, fillStyle, lineWidth) {
  const box = [x, y, size, size].map((length) => length * CELLS);
  Object.assign(screen, { strokeStyle, fillStyle, lineWidth });
  screen.fillRect(...box);
  screen.strokeRect(...box);
}
