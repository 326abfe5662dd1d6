const IDLE_MILLISECONDS = 60_000;

/** Active time per sentence. Long gaps between signs of life and hidden tabs do not count. */
export class Clock {
  /** @type {Map<number, number>} */
  #milliseconds = new Map();
  /** @type {number | null} */
  #sentence = null;
  #visible = true;
  #now;
  #last;

  /** @param {() => number} now */
  constructor(now = () => performance.now()) {
    this.#now = now;
    this.#last = now();
  }

  /** Notes a sign of life. */
  tick() {
    const gap = this.#now() - this.#last;
    this.#last += gap;
    if (this.#sentence === null || !this.#visible || gap > IDLE_MILLISECONDS) return;
    this.#milliseconds.set(this.#sentence, (this.#milliseconds.get(this.#sentence) ?? 0) + gap);
  }

  /** @param {number | null} sentence */
  watch(sentence) {
    this.tick();
    this.#sentence = sentence;
  }

  /** @param {boolean} visible */
  setVisible(visible) {
    this.tick();
    this.#visible = visible;
  }

  /** The seconds spent on a sentence since they were last taken. @param {number} sentence */
  take(sentence) {
    this.tick();
    const milliseconds = this.#milliseconds.get(sentence) ?? 0;
    this.#milliseconds.delete(sentence);
    return Math.round(milliseconds) / 1000;
  }
}
