// Opens a replay, to play and to scrub.

import { $, isTyping, onFile, tell } from "/shared/page.js";
import { catalog, enterReplay, getJson } from "/shared/api.js";
import { Field } from "/shared/field.js";
import { seatRow, showScoreboard, verdictOf } from "/shared/scoreboard.js";
import { Reel } from "./reel.js";

const TICK_MS = 1000 / catalog.ticks_per_second;
const LONGEST_FRAME_MS = 100; // so that time stands still in a hidden tab

class Player {
  #time = 0; // in ticks, and parts of one
  #isPlaying = false;
  #drawnAt = 0;

  constructor(replay, reel, field) {
    Object.assign(this, { replay, reel, field });
    requestAnimationFrame((now) => this.#draw(now));
  }

  seek(tick) {
    this.#time = Math.min(Math.max(tick, 0), this.replay.ticks);
  }

  step(ticks) {
    this.play(false);
    this.seek(Math.ceil(this.#time) + ticks);
  }

  play(isPlaying = !this.#isPlaying) {
    this.seek(isPlaying && this.#time === this.replay.ticks ? 0 : Math.ceil(this.#time));
    this.#isPlaying = isPlaying;
    $("toggle").textContent = isPlaying ? "Pause" : "Play";
  }

  #draw(now) {
    requestAnimationFrame((next) => this.#draw(next));
    const passed = Math.min(now - this.#drawnAt, LONGEST_FRAME_MS) / TICK_MS;
    const tick = Math.ceil(this.#time);
    const state = this.reel.at(tick);
    this.#drawnAt = now;
    $("tick").value = tick;
    if (!state) return;
    const viewer = $("view").selectedIndex > 0 ? $("view").selectedIndex - 1 : null;
    this.field.draw(state, this.reel.at(Math.floor(this.#time)), 1 - (tick - this.#time), viewer);
    showScoreboard($("scoreboard"), state.scoreboard);
    $("position").value = `${tick} / ${this.replay.ticks}`;
    if (!this.#isPlaying) return;
    if (this.#time < this.replay.ticks) return this.seek(this.#time + passed * $("speed").value);
    this.play(false);
    if (state.over) tell(`Result: ${verdictOf(state.scoreboard)}.`);
  }
}

async function open(id) {
  const path = `replays/${encodeURIComponent(id)}`;
  const replay = await getJson(path);
  const reel = new Reel(path, replay.ticks);
  await reel.fetch(0);
  const player = new Player(replay, reel, await Field.load($("field"), reel.at(0)));

  $("title").textContent = `${replay.scenario} on ${replay.map}`;
  $("players").append(...replay.seats.map((seat) => seatRow(seat)));
  $("view").append(...replay.seats.map(({ name }) => new Option(name)));
  $("curtain").hidden = true;
  $("toggle").disabled = $("tick").disabled = false;
  $("tick").max = replay.ticks;

  $("toggle").onclick = () => player.play();
  $("tick").oninput = () => player.seek(Number($("tick").value));
  $("tick").onpointerdown = () => player.play(false);
  $("view").onchange = () => (player.reel = new Reel(path, replay.ticks, $("view").value));
  const keys = {
    Space: () => player.play(),
    ArrowLeft: () => player.step(-1),
    ArrowRight: () => player.step(1),
  };
  addEventListener("keydown", (event) => {
    if (!keys[event.code] || event.altKey || isTyping(event) || event.target === $("choose"))
      return;
    event.preventDefault();
    keys[event.code]();
  });
  player.play();
}

$("view").append(new Option("everyone", ""));
onFile($("choose"), $("file"), enterReplay);
const id = new URLSearchParams(location.search).get("id");
if (id) open(id);
