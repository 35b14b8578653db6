// The first page: choose a battle, or join one.

import { $, choice, chosen, element, setOptions, show } from "/shared/page.js";
import { catalog, enterBattle, getJson, mapPath, request } from "/shared/api.js";

const POLL_MS = 2000;
const PHASES = { waiting: "waiting to start", running: "under way", over: "over" };

function scenarioCard([name, { goal, team_sizes: sizes }]) {
  const seats = sizes.length > 2 ? `1 of ${sizes.length}` : sizes.join(" v ");
  const tag = element("span", { className: "tag" }, seats);
  return choice("scenario", name, element("b", {}, name), tag, element("small", {}, goal));
}

function mapCard(name) {
  const picture = element("img", {
    loading: "lazy",
    alt: "",
    src: `/api/${mapPath(name)}/picture`,
  });
  return choice("map", name, picture, element("span", { title: name }, name));
}

function takeScenario() {
  const { team_sizes: sizes, opponent, duration } = catalog.scenarios[chosen("scenario")];
  const hasTeams = sizes.length === 2;
  $("other-label").textContent = hasTeams ? "Blue's CPU" : "The others' CPU";
  setOptions($("other-cpu"), catalog.agents, $("other-cpu").dataset.wish ?? opponent);
  setOptions($("team-size"), ["1", "2", "3", "4"], String(sizes[0]));
  $("team-size").disabled = !hasTeams;
  $("duration").value = duration;
}

function wishedBattle() {
  const scenario = chosen("scenario");
  const { teams, team_sizes: sizes } = catalog.scenarios[scenario];
  const size = Number($("team-size").value);
  return {
    scenario,
    map: chosen("map"),
    cpus: { all: $("other-cpu").value, [teams[0]]: $("first-cpu").value },
    team_sizes: size === sizes[0] ? null : size,
    rules: { duration: Number($("duration").value) },
  };
}

function battleRow({ id, scenario, map, phase, players, seats, viewers }) {
  const note = element("small", {}, `${PHASES[phase]} · ${players.length} of ${seats} seats taken`);
  const about = element("span", { className: "grows" }, `${scenario} on ${map}`, note);
  const join = element(
    "a",
    { className: "button", href: `/battle/?id=${id}` },
    phase === "over" ? "See" : "Join",
  );
  const close = element("button", { ariaLabel: "Close", title: "Close", hidden: viewers > 0 }, "✕");
  close.onclick = () => request("DELETE", `battles/${id}`).then(listBattles);
  return element("li", {}, about, join, close);
}

async function listBattles() {
  const battles = (await getJson("battles")).map((battle) => ({ ...battle, tick: 0 }));
  show($("battles"), battles, () => battles.map(battleRow));
}

const playable = (await getJson("maps")).filter(({ problem }) => !problem);
const fresh = catalog.styles.map((style) => `${style}-seed-${Math.floor(Math.random() * 10000)}`);
$("scenarios").append(...Object.entries(catalog.scenarios).map(scenarioCard));
$("maps").append(...[...playable.map(({ name }) => name), ...fresh].map(mapCard));
$("scenarios").querySelector("[value=Teams]").checked = true;
$("maps").querySelector("input").checked = true;
setOptions($("first-cpu"), catalog.agents, catalog.default_bot);
takeScenario();

$("scenarios").onchange = takeScenario;
$("other-cpu").onchange = ({ target }) => (target.dataset.wish = target.value);
$("new-battle").onsubmit = (event) => {
  event.preventDefault();
  enterBattle(wishedBattle(), event.submitter !== $("watch"));
};
$("play").disabled = $("watch").disabled = false;
listBattles();
setInterval(() => document.hidden || listBattles(), POLL_MS);
