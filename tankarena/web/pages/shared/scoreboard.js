// The strip above the field, and the list of seats beside it.

import { catalog } from "./api.js";
import { element, show, styled } from "./page.js";

export function showScoreboard(strip, scoreboard) {
  show(strip, scoreboard, ({ clock, standings }) => {
    const parts = standings.map(badge);
    parts.splice(Math.ceil(parts.length / 2), 0, element("time", {}, clock));
    return parts;
  });
}

export function seatRow({ name, team, driver, cpu }, ...more) {
  const swatch = styled(element("span", { className: "swatch" }), catalog.liveries[team]);
  const who = element("span", { className: "grows", title: name }, driver);
  const tag = element("span", { className: "tag" }, cpu ? "CPU" : "");
  return element("li", { id: name }, swatch, who, tag, ...more);
}

/** Word the result for any viewer. In a free-for-all, tanks go by their colours. */
export function verdictOf({ verdict, winner }) {
  return winner === null ? verdict : `${catalog.liveries[winner].name} wins`;
}

function badge({ figures, lives }, team) {
  const parts = figures.flatMap(({ name, value, limit }) => {
    return [
      element("b", {}, value),
      ...(limit
        ? [element("small", { className: name === "score" ? "" : "limit" }, `of ${limit}`)]
        : []),
      ...(name === "score" ? [] : [element("small", {}, name)]),
    ];
  });
  if (lives !== null) parts.push(element("small", {}, `♥${lives}`));
  const livery = catalog.liveries[team];
  return styled(element("div", { className: "standing", title: livery.name }, ...parts), livery);
}
