// The work in hand: a draft, its history, and the file that it came from. It outlives a reload.

import { blankDraft } from "./draft.js";

const STEPS_KEPT = 200;
const KEY = "work";

export class Work extends EventTarget {
  /** `origin` is { name, version, builtin, text } of the listed map that the draft began as. */
  #now = JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY)) ?? {
    draft: blankDraft(),
    origin: null,
    line: 0,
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

  /** What all the steps of one map's history share. It changes when another map is opened. */
  get line() {
    return this.#now.line;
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
    const origin = entry && { ...entry, text: JSON.stringify(draft) };
    this.#now = { draft, origin, line: Math.random() };
    this.commit();
  }

  /** Note that `draft` was saved. The other steps of its `line` now belong to that file too. */
  markSaved(entry, draft, line) {
    const origin = { ...entry, text: JSON.stringify(draft) };
    const isOfFile = (step) =>
      !step.origin || [step.origin.name, step.draft.name].includes(entry.name);
    this.#setOrigin(origin, (step) => step.line === line && isOfFile(step));
  }

  /** Note that a file is gone, so that no step is shown as saved in it. */
  markDeleted(name) {
    this.#setOrigin(null, (step) => step.origin?.name === name);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #setOrigin(origin, applies) {
    const moved = (step) => (applies(step) ? { ...step, origin } : step);
    const allMoved = (steps) => steps.map((step) => JSON.stringify(moved(JSON.parse(step))));
    [this.#past, this.#future] = [this.#past, this.#future].map(allMoved);
    this.#now = moved(this.#now);
    this.#settle();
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
