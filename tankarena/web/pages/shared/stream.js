// Reads the state stream: a whole state, and then what changes in it.

export class Decoder {
  map = null;
  #state = null;

  /** Return the state after one more line. Earlier states stay as they were. */
  read(line) {
    const message = JSON.parse(line);
    this.map ??= message.map;
    this.#state = message.state ?? changed(this.#state, message.changes);
    return this.#state;
  }
}

function changed(old, changes) {
  if (changes === null || typeof changes !== "object" || Array.isArray(changes)) return changes;
  const copy = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, change] of Object.entries(changes)) copy[key] = changed(old[key], change);
  return copy;
}
