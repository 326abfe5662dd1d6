/** @import { Outbox } from "./outbox.js" */
/** @import { Answer, Questions } from "../types.js" */

const UNREACHABLE = "The kernel cannot be reached. If it restarted, run the cell again.";

/** Questions and commands that are sent once, after the edits before them, and never replayed. */
export class Asker {
  /** @type {Map<number, (answer: Answer) => void>} */
  #waiting = new Map();
  #outbox;

  /** @param {Outbox} outbox */
  constructor(outbox) {
    this.#outbox = outbox;
  }

  /**
   * @template {keyof Questions} Name
   * @param {Name} question
   * @param {Parameters<Questions[Name]>[0]} about
   * @returns {Promise<ReturnType<Questions[Name]>>}
   */
  ask(question, about) {
    return new Promise((resolve, reject) => {
      const seq = this.#outbox.mention({ type: "ask", question, about });
      if (seq === null) return reject(new Error(UNREACHABLE));
      this.#waiting.set(seq, ({ value, error }) =>
        error ? reject(new Error(error)) : resolve(value),
      );
    });
  }

  /** @param {Answer} answer */
  receive(answer) {
    if (answer.client !== this.#outbox.client) return;
    this.#waiting.get(answer.seq)?.(answer);
    this.#waiting.delete(answer.seq);
  }
}
