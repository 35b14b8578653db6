// Turns keys and touches into a move and a trigger. Of several that are held, the latest counts.

import { isTyping } from "/shared/page.js";

const KEYS = {
  ArrowUp: { move: "up" },
  ArrowRight: { move: "right" },
  ArrowDown: { move: "down" },
  ArrowLeft: { move: "left" },
  KeyW: { move: "up" },
  KeyD: { move: "right" },
  KeyS: { move: "down" },
  KeyA: { move: "left" },
  Space: { trigger: "fire" },
  KeyE: { trigger: "use" },
};
const DEAD_ZONE = 0.1; // of the stick's width

export class Controls {
  /** While it is false, keys scroll the page and press its buttons as usual. */
  active = false;
  #held = new Map(); // by key or pointer, the oldest first
  #last = "";
  #pad;
  #onChange;

  constructor(pad, onChange) {
    this.#pad = pad;
    this.#onChange = onChange;
    this.#listenToKeys();
    this.#listenTo(pad.querySelector(".stick"), (event, stick) => ({
      move: directionOf(event, stick),
    }));
    for (const button of pad.querySelectorAll("[data-trigger]")) {
      this.#listenTo(button, () => ({ trigger: button.dataset.trigger }));
    }
    pad.oncontextmenu = (event) => event.preventDefault();
  }

  get order() {
    return Object.assign({ move: "stay", trigger: "hold" }, ...this.#held.values());
  }

  #listenToKeys() {
    addEventListener("keydown", (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (!this.active || !KEYS[event.code] || isShortcut || isTyping(event)) return;
      event.preventDefault();
      this.#hold(event.code, KEYS[event.code]);
    });
    addEventListener("keyup", (event) => this.#hold(event.code, null));
    addEventListener("blur", () =>
      [...this.#held.keys()].forEach((source) => this.#hold(source, null)),
    );
  }

  #listenTo(control, meaningOf) {
    control.onpointerdown = (event) => {
      control.setPointerCapture(event.pointerId);
      this.#hold(event.pointerId, meaningOf(event, control));
    };
    control.onpointermove = (event) => {
      if (this.#held.has(event.pointerId)) this.#hold(event.pointerId, meaningOf(event, control));
    };
    control.onpointerup = control.onpointercancel = (event) => this.#hold(event.pointerId, null);
  }

  #hold(source, meaning) {
    if (meaning) this.#held.set(source, meaning);
    else this.#held.delete(source);
    const { move, trigger } = this.order;
    if (this.#last === move + trigger) return;
    this.#last = move + trigger;
    for (const part of this.#pad.querySelectorAll("[data-move], [data-trigger]")) {
      part.classList.toggle(
        "pressed",
        part.dataset.move === move || part.dataset.trigger === trigger,
      );
    }
    this.#onChange();
  }
}

function directionOf({ clientX, clientY }, stick) {
  const { left, top, width } = stick.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / width - 0.5];
  if (Math.hypot(x, y) < DEAD_ZONE) return "stay";
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? "right" : "left";
  return y > 0 ? "down" : "up";
}
