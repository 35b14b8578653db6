// Plays or watches one live battle.

import { $, element, facts, show, tell } from "/shared/page.js";
import { catalog, enterBattle, enterReplay, getJson, request } from "/shared/api.js";
import { Field } from "/shared/field.js";
import { seatRow, showScoreboard, verdictOf } from "/shared/scoreboard.js";
import { Decoder } from "/shared/stream.js";
import { Controls } from "./controls.js";

const TICK_MS = 1000 / catalog.ticks_per_second;

const id = new URLSearchParams(location.search).get("id");
const path = `battles/${encodeURIComponent(id)}`;
const seatKey = `seat ${id}`; // so that a reload takes the seat again; "" is any that is free
const rematch = JSON.parse(sessionStorage.getItem(`battle ${id}`));
$("name").value = localStorage.getItem("name") ?? "";
const socket = connect();
const decoder = new Decoder();
const controls = new Controls($("pad"), steer);
let state, before, arrivedAt;

/** A player asks for the seat in the address, so as never to be sent a watcher's view. */
function connect() {
  const address = new URL(`/api/${path}/stream`, location.origin.replace("http", "ws"));
  const seat = sessionStorage.getItem(seatKey);
  if (seat !== null) address.searchParams.set("order", JSON.stringify(orderToSit(seat)));
  return new WebSocket(address);
}

function send(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
}

function steer() {
  if (controls.active) send({ type: "steer", ...controls.order });
}

function orderToSit(seat) {
  return { type: "sit", seat: seat || null, name: $("name").value.trim() || "Player" };
}

function sit(seat) {
  send(orderToSit(seat));
}

function leave() {
  sessionStorage.removeItem(seatKey);
  send({ type: "leave" });
}

function take(next) {
  const last = state;
  if (next.tick !== last?.tick) [before, arrivedAt] = [last ?? next, performance.now()];
  state = next;
  if (!last) begin();
  if (state.you !== null && state.you !== last?.you)
    sessionStorage.setItem(seatKey, state.seats[state.you].name);
  if (state.notice && state.notice !== last?.notice && state.phase !== "over")
    tell(state.notice, "alert");
  const wasActive = controls.active;
  controls.active = state.you !== null && state.phase === "running";
  if (!wasActive) steer();
  showScoreboard($("scoreboard"), state.scoreboard);
  showSeats();
  showStatus();
  if (state.phase !== last?.phase || state.you !== last.you) showPhase();
}

async function begin() {
  getJson(path).then(({ scenario, map }) => ($("title").textContent = `${scenario} on ${map}`));
  const field = await Field.load($("field"), state);
  requestAnimationFrame(function draw() {
    field.draw(state, before, Math.min((performance.now() - arrivedAt) / TICK_MS, 1), state.you);
    requestAnimationFrame(draw);
  });
}

function showSeats() {
  show($("seats"), [state.seats, state.you, state.phase === "over"], ([seats, you, isOver]) =>
    seats.map((seat, index) => {
      const isMine = index === you;
      const button = element(
        "button",
        { hidden: isOver || !(isMine || seat.cpu) },
        isMine ? "Leave" : "Take",
      );
      button.onclick = () => (isMine ? leave() : sit(seat.name));
      return seatRow(seat, button);
    }),
  );
}

function showStatus() {
  const tank = state.tanks.find(({ name }) => name === state.seats[state.you]?.name);
  $("yours").hidden = $("pad").hidden = !tank;
  if (!tank) return;
  const armor = tank.alive ? tank.armor : "destroyed";
  show(
    $("status"),
    [
      ["Armor", armor],
      ["Stars", "★".repeat(tank.stars) || "none"],
      ["Bonus", tank.held ?? "none"],
    ],
    facts,
  );
  $("pad").querySelector("[data-trigger=use]").textContent = tank.held ?? "Bonus";
}

function showPhase() {
  const { phase, scoreboard, notice, over, tick, you } = state;
  if (phase === "waiting") {
    showCurtain(
      "Ready?",
      "Others can take seats now, or at any time.",
      "start",
      you === null && "join",
    );
    $("start").focus({ preventScroll: true });
  } else if (phase === "over") {
    const buttons = [...(rematch ? ["again"] : []), ...(tick ? ["review", "download"] : [])];
    showCurtain(
      over ? verdictOf(scoreboard) : "Stopped",
      over ? scoreboard.cause : notice,
      ...buttons,
    );
  } else {
    $("curtain").hidden = true;
  }
}

function showCurtain(headline, subline, ...buttons) {
  $("curtain").hidden = false;
  $("headline").textContent = headline;
  $("subline").textContent = subline;
  for (const button of $("curtain").querySelector(".buttons").children) {
    button.hidden = !buttons.includes(button.id);
  }
}

async function invite() {
  const link = new URL(location);
  if (catalog.token) link.searchParams.set("token", catalog.token);
  // Browsers have a clipboard only on loopback and over HTTPS.
  if (!navigator.clipboard) return prompt("Send this link:", link);
  await navigator.clipboard.writeText(link);
  tell("The link is on your clipboard.");
}

socket.onmessage = ({ data }) => take(decoder.read(data));
socket.onclose = ({ reason }) => {
  controls.active = false;
  showCurtain("Disconnected", reason || "The server cannot be reached.", "reconnect");
};
addEventListener("pagehide", () => socket.close()); // a page that the browser keeps must hold no seat
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

$("name").onchange = () => {
  localStorage.setItem("name", $("name").value);
  if (state?.seats[state.you]) sit(state.seats[state.you].name);
  $("name").blur();
};
$("join").onclick = () => sit();
$("start").onclick = () => send({ type: "start" });
$("again").onclick = () => enterBattle(rematch, sessionStorage.getItem(seatKey) !== null);
$("review").onclick = async () =>
  enterReplay(await (await request("GET", `${path}/replay`)).blob());
$("download").href = `/api/${path}/replay`;
$("reconnect").onclick = () => location.reload();
$("invite").onclick = invite;
