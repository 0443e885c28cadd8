/** A copy of the states that undo and redo lead to, for the next Python if this one stops. */

export class Steps {
  /** @type {Map<number, string>} Each state by its number, as Python counts. */
  #states = new Map();
  #now = 0;

  /** @param {{state: string, steps: [number, number, number]}} reply First, present and last. */
  note({ state, steps: [first, now, last] }) {
    this.#now = now;
    this.#states.set(now, state);
    for (const number of this.#states.keys()) {
      if (number < first || number > last) this.#states.delete(number);
    }
  }

  /**
   * Return the steps to open a state with, and number them as the new figure in Python will.
   * @param {string} state If it is not the present one, it has none.
   */
  reopen(state) {
    if (this.#states.get(this.#now) !== state) this.#states = new Map([[this.#now, state]]);
    const numbers = [...this.#states.keys()].sort((a, b) => a - b);
    const texts = numbers.map((number) => this.#states.get(number) ?? "");
    this.#now = numbers.indexOf(this.#now);
    this.#states = new Map(texts.entries());
    return { past: texts.slice(0, this.#now), future: texts.slice(this.#now + 1) };
  }
}
