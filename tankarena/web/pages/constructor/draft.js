// A map that is being drawn, and the ways to change it. Places are in half-squares.

import { catalog } from "/shared/api.js";

export const SIDE = 32;
export const POINT = 2; // a point's side
export const GROUND = catalog.terrain.ground;

/** Each kind of point: its key in a map file, its team, and what it is in a mirror that swaps homes. */
export const POINT_KINDS = {
  "red spawn": { key: "spawns", team: "red", opposite: "blue spawn" },
  "blue spawn": { key: "spawns", team: "blue", opposite: "red spawn" },
  "red base": { key: "bases", team: "red", opposite: "blue base" },
  "blue base": { key: "bases", team: "blue", opposite: "red base" },
  flag: { key: "flags", opposite: "flag" },
  bonus: { key: "bonuses", opposite: "bonus" },
};

/** A draft is plain data: { name, style, cells: [y][x] glyphs, points: [{ kind, x, y }] }. */
export function draftOf(map) {
  const zoom = SIDE / map.terrain.length;
  const cells = map.terrain.flatMap((row) => {
    const wide = [...row].flatMap((glyph) => Array(zoom).fill(glyph));
    return Array.from({ length: zoom }, () => [...wide]);
  });
  const points = Object.entries(POINT_KINDS).flatMap(([kind, { key, team }]) => {
    const listed = team ? map[key]?.[team] : map[key];
    const places = key === "bases" && listed ? [listed] : (listed ?? []);
    return places.map(([x, y]) => ({ kind, x: x * POINT, y: y * POINT }));
  });
  return { name: map.name ?? "", style: map.style ?? null, cells, points };
}

export function mapOf({ name, style, cells, points }) {
  const terrain = cells.map((row) => row.join(""));
  const map = { name, style, terrain, spawns: {}, bases: {}, flags: [], bonuses: [] };
  for (const { kind, x, y } of points) {
    const { key, team } = POINT_KINDS[kind];
    const place = [x / POINT, y / POINT];
    if (key === "bases") map.bases[team] = place;
    else (team ? (map[key][team] ??= []) : map[key]).push(place);
  }
  return map;
}

/** Open ground, with enough spawn points to play on at once. */
export function blankDraft() {
  const across = [2, 6, 9, 13];
  const spawns = { red: across.map((x) => [x, 15]), blue: across.map((x) => [x, 0]) };
  return draftOf({ terrain: Array(SIDE).fill(GROUND.repeat(SIDE)), spawns });
}

/** Return a box, and its image if there is a mirror: [reverses x, reverses y]. */
export function mirrored(box, mirror) {
  if (!mirror) return [box];
  const [x, y] = [box.x, box.y].map((at, axis) => (mirror[axis] ? SIDE - box.size - at : at));
  return x === box.x && y === box.y ? [box] : [box, { ...box, x, y, swapsTeams: mirror[1] }];
}

export function paint(draft, boxes, glyph) {
  for (const { x, y, size } of boxes) {
    for (const row of draft.cells.slice(y, y + size)) row.fill(glyph, x, x + size);
  }
}

const overlaps = (point, { x, y, size }) =>
  point.x < x + size && x < point.x + POINT && point.y < y + size && y < point.y + POINT;

export function removePoints(draft, boxes) {
  draft.points = draft.points.filter((point) => !boxes.some((box) => overlaps(point, box)));
}

/** Put a point in each box or, where the first box has one of that kind, take them away. */
export function togglePoints(draft, boxes, kind) {
  const kindIn = (box) => (box.swapsTeams ? POINT_KINDS[kind].opposite : kind);
  const isThere = (point, box) => point.kind === kindIn(box) && overlaps(point, box);
  const isRemoval = draft.points.some((point) => isThere(point, boxes[0]));
  let points = draft.points.filter((point) => !boxes.some((box) => isThere(point, box)));
  for (const box of isRemoval ? [] : boxes.toReversed()) {
    const [added, { key }] = [kindIn(box), POINT_KINDS[kind]];
    if (key === "bases") points = points.filter((point) => point.kind !== added); // it moves
    if (points.filter((point) => point.kind === added).length >= catalog.most_points[key]) {
      throw new Error(`A map can have ${catalog.most_points[key]} ${added} points at most.`);
    }
    points.push({ kind: added, x: box.x, y: box.y });
  }
  draft.points = points;
}
