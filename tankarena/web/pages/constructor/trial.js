// Trying the map: playing on it, or having bots play on it many times.

import { $, chosen, element, setOptions, styled } from "/shared/page.js";
import { catalog, enterBattle, postJson } from "/shared/api.js";
import { mapOf } from "./draft.js";

const percent = (share) => `${Math.round(100 * share)}%`;

export function offerTrials(work, board) {
  let trial = null; // the last one's result, and the field that it was of
  let isRunning = false;

  const layout = () => JSON.stringify([work.draft.cells, work.draft.points]);

  async function measure() {
    const [scenario, bot, field] = [$("scenario").value, $("cpu").value, layout()];
    isRunning = true;
    showTrial();
    try {
      const result = await postJson("maps/balance", { map: mapOf(work.draft), scenario, bot });
      trial = { field, ...result };
      $("shares").replaceChildren(...shares(result));
      $("summary").textContent = summary(result, scenario, bot);
    } finally {
      isRunning = false;
      showTrial();
    }
  }

  function showTrial() {
    const isCurrent = trial?.field === layout();
    const canCompare =
      catalog.scenarios[$("scenario").value].two_sides && catalog.bots.includes($("cpu").value);
    $("balance").disabled = isRunning || !canCompare;
    $("balance").title = canCompare
      ? ""
      : "This needs a scripted bot, and a scenario with two equal sides.";
    $("balance").textContent = isRunning ? "Playing…" : "Test balance";
    $("outcome").hidden = !isCurrent;
    board.heat = isCurrent ? trial[chosen("heat")] : null;
    board.draw();
  }

  setOptions($("scenario"), Object.keys(catalog.scenarios), "Teams");
  setOptions($("cpu"), catalog.agents, catalog.default_bot);
  $("scenario").onchange = $("cpu").onchange = $("heat").onchange = showTrial;
  $("balance").onclick = measure;
  $("play").onclick = () => {
    const scenario = $("scenario").value;
    const { teams, opponent } = catalog.scenarios[scenario];
    const cpus = { [opponent === catalog.default_bot ? "all" : teams[0]]: $("cpu").value }; // a mission has its own foes
    enterBattle({ scenario, map: mapOf(work.draft), cpus }, true);
  };
  work.addEventListener("change", showTrial);
}

function shares({ red, draws, blue, matches }) {
  const [first, second] = catalog.liveries;
  return [
    [red, "red wins", first],
    [draws, "draws", {}],
    [blue, "blue wins", second],
  ].map(([count, what, livery]) => {
    const part = element(
      "span",
      { title: `${count} ${what}`, hidden: !count },
      count > matches / 10 ? count : "",
    );
    return styled(part, { ...livery, count });
  });
}

function summary({ red_share: share, matches, draws }, scenario, bot) {
  const played = `${matches} ${scenario} matches of ${bot} against itself`;
  if (!share) return `All ${played} were drawn.`;
  const [mean, low, high] = share;
  const verdict =
    low > 0.5
      ? "Red is favoured."
      : high < 0.5
        ? "Blue is favoured."
        : "Neither side is clearly favoured.";
  const interval = `95% interval: ${percent(low)} to ${percent(high)}`;
  return `${verdict} Of ${played}, ${draws} were drawn, and red won ${percent(mean)} of the rest (${interval}).`;
}
