// A replay's states, fetched a stretch at a time as they are needed.

import { request } from "/shared/api.js";
import { Decoder } from "/shared/stream.js";

const STRETCH = 45; // ticks
const KEPT = 100; // stretches

export class Reel {
  #path;
  #ticks;
  #view;
  #stretches = new Map();
  #isFetching = false;

  constructor(path, ticks, view) {
    [this.#path, this.#ticks, this.#view] = [path, ticks, view];
  }

  /** Return the state after so many ticks if it is here, and fetch it or what follows if not. */
  at(tick) {
    const index = Math.floor(tick / STRETCH);
    const wanted = [index, index + 1].find((each) => !this.#stretches.has(each));
    if (wanted * STRETCH <= this.#ticks && !this.#isFetching) this.fetch(wanted);
    return this.#stretches.get(index)?.[tick % STRETCH];
  }

  /** After a failure it fetches no more, so the reason is told once. */
  async fetch(index) {
    this.#isFetching = true;
    const query = new URLSearchParams({ start: index * STRETCH, count: STRETCH });
    if (this.#view) query.set("view", this.#view);
    const text = await (await request("GET", `${this.#path}/stream?${query}`)).text();
    const decoder = new Decoder();
    this.#stretches.set(
      index,
      text
        .trim()
        .split("\n")
        .map((line) => decoder.read(line)),
    );
    if (this.#stretches.size > KEPT) this.#stretches.delete(this.#stretches.keys().next().value);
    this.#isFetching = false;
  }
}
