// Draws states. The server says which sprites show, so nothing here knows a rule.

import { catalog, getImage } from "./api.js";
import { FIELD, fitted, newLayer } from "./canvases.js";

const { art } = catalog;
const RUBBLE = art.water_frames; // places in the landscape's stack of pictures
const LEAF_COVER = RUBBLE + 1;
const STILL = -1;

export class Field {
  #canvas;
  #sprites;
  #landscape;
  #picture = newLayer();
  #damage = newLayer(); // rubble and shadows
  #underLeaves = newLayer();
  #built; // which pieces stood at the start
  #standing; // and when #damage was drawn

  static async load(canvas, state) {
    const field = new Field();
    const terrain = state.landscape;
    field.#canvas = canvas;
    [field.#sprites, field.#landscape] = await Promise.all([
      getImage("sprites"),
      getImage("landscape", { terrain }),
    ]);
    const halves = state.standing.length / terrain.length;
    field.#built = (x, y) =>
      art.solid.includes(terrain[Math.floor(y / halves)][Math.floor(x / halves)]);
    return field;
  }

  /** Draw `state`, with whatever moves a `share` of its way there from `before`. */
  draw(state, before = state, share = 1, marked = null) {
    const sprites = glided(state.sprites, before.sprites, share);
    this.#drawTerrain(state);
    this.#drawSprites(sprites);
    const screen = fitted(this.#canvas);
    screen.drawImage(this.#picture.canvas, 0, 0);
    state.sight.forEach((circle) => dimOutside(screen, ...circle));
    const tank = sprites.find(([sheet, , , , , mover]) => mover === marked && isHull(sheet));
    if (tank) pointAt(screen, tank[2], tank[3]);
  }

  /** Levels 0 and 1, and the brick, steel and wall of level 2. */
  #drawTerrain({ tick, standing }) {
    if (standing !== this.#standing) this.#drawDamage(standing);
    this.#copy(this.#picture, Math.floor(tick / art.ticks_per_wave) % art.water_frames);
    this.#picture.drawImage(this.#damage.canvas, 0, 0);
  }

  #drawDamage(standing) {
    const layer = this.#damage;
    const size = FIELD / standing.length;
    const pieces = standing.flatMap((row, y) => [...row].map((digit, x) => [x, y, digit === "1"]));
    const stand = pieces.filter(([, , stands]) => stands).map(([x, y]) => [x * size, y * size]);
    layer.clearRect(0, 0, FIELD, FIELD);
    for (const [x, y, stands] of pieces) {
      if (!stands && this.#built(x, y)) this.#copy(layer, RUBBLE, x * size, y * size, size);
    }
    layer.fillStyle = "rgb(0 0 0 / 37.5%)";
    for (const [x, y] of stand) layer.fillRect(x + art.shadow, y + art.shadow, size, size);
    for (const [x, y] of stand) layer.clearRect(x, y, size, size);
    this.#standing = standing;
  }

  /** The rest of level 2. The bushes of level 3 show through whatever is under them. */
  #drawSprites(sprites) {
    sprites.forEach(([sheet, frame, x, y, isUnderLeaves], index) => {
      const [left, top, width, height, dx, dy] = art.frames[sheet][frame];
      const layer = isUnderLeaves ? this.#underLeaves : this.#picture;
      layer.drawImage(this.#sprites, left, top, width, height, x + dx, y + dy, width, height);
      if (isUnderLeaves && !sprites[index + 1]?.[4]) this.#veil();
    });
  }

  #veil() {
    const layer = this.#underLeaves;
    layer.globalCompositeOperation = "destination-out";
    this.#copy(layer, LEAF_COVER);
    layer.globalCompositeOperation = "source-over";
    this.#picture.drawImage(layer.canvas, 0, 0);
    layer.clearRect(0, 0, FIELD, FIELD);
  }

  #copy(layer, picture, x = 0, y = 0, size = FIELD) {
    layer.drawImage(this.#landscape, x, picture * FIELD + y, size, size, x, y, size, size);
  }
}

const isHull = (sheet) => art.sheets[sheet].endsWith("tank");

/** Draw each sprite back along the step that its tank or shell has just made. */
function glided(sprites, earlier, share) {
  const lags = new Map();
  for (const [sheet, , x, y, , mover] of sprites) {
    if (mover === STILL || lags.has(mover)) continue;
    const was = earlier.find((other) => other[0] === sheet && other[5] === mover);
    if (was && Math.abs(was[2] - x) + Math.abs(was[3] - y) <= art.longest_glide) {
      lags.set(
        mover,
        [was[2] - x, was[3] - y].map((step) => Math.round(step * (1 - share))),
      );
    }
  }
  return sprites.map(([sheet, frame, x, y, isUnderLeaves, mover]) => {
    const [dx, dy] = lags.get(mover) ?? [0, 0];
    return [sheet, frame, x + dx, y + dy, isUnderLeaves, mover];
  });
}

function dimOutside(screen, x, y, radius) {
  screen.beginPath();
  screen.rect(0, 0, FIELD, FIELD);
  screen.arc(x, y, radius, 0, 2 * Math.PI);
  screen.fillStyle = "rgb(0 0 0 / 50%)";
  screen.fill("evenodd");
}

/** Put an arrow over a hull, or under one at the top edge. */
function pointAt(screen, x, y) {
  const [tip, back] = y >= 7 ? [y - 1, y - 6] : [y + 21, y + 26];
  const arrow = new Path2D(`M ${x + 8} ${tip} L ${x + 4} ${back} h 8 z`);
  Object.assign(screen, {
    fillStyle: "#ffe066",
    strokeStyle: "#171a26",
    lineWidth: 1.5,
    lineJoin: "round",
  });
  screen.stroke(arrow);
  screen.fill(arrow);
}
