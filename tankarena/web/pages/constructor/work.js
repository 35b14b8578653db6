// The work in hand: a draft, its history, and the file that it came from. It outlives a reload.

import { blankDraft } from "./draft.js";

const STEPS_KEPT = 200;
const KEY = "work";

export class Work extends EventTarget {
  /** `origin` is { name, version, builtin, text } of the listed map that the draft began as. */
  #now = JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY)) ?? {
    draft: blankDraft(),
    origin: null,
  };
  #past = [];
  #future = [];
  #committed = JSON.stringify(this.#now);

  get draft() {
    return this.#now.draft;
  }

  get origin() {
    return this.#now.origin;
  }

  get isSaved() {
    return this.origin?.text === JSON.stringify(this.draft);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Say that the draft has changed. All changes up to the next `commit` are undone together. */
  touch() {
    this.dispatchEvent(new Event("change"));
  }

  commit() {
    if (JSON.stringify(this.#now) !== this.#committed) {
      this.#past = [...this.#past, this.#committed].slice(-STEPS_KEPT);
      this.#future = [];
    }
    this.#settle();
  }

  replace(draft, entry = null) {
    this.#now = { draft, origin: entry && { ...entry, text: JSON.stringify(draft) } };
    this.commit();
  }

  /** Note that `draft` was saved. Each step of the same work now belongs to that file. */
  markSaved(entry, draft) {
    const [old, origin] = [JSON.stringify(this.origin), { ...entry, text: JSON.stringify(draft) }];
    const moved = (step) => (JSON.stringify(step.origin) === old ? { ...step, origin } : step);
    const allMoved = (steps) => steps.map((step) => JSON.stringify(moved(JSON.parse(step))));
    if (this.origin?.name === entry.name)
      [this.#past, this.#future] = [this.#past, this.#future].map(allMoved);
    this.#now.origin = origin;
    this.#settle();
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#committed);
    this.#now = JSON.parse(from.pop());
    this.#settle();
  }

  #settle() {
    this.#committed = JSON.stringify(this.#now);
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, this.#committed);
    this.touch();
  }
}
