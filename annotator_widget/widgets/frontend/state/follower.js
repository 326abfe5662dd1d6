import { same } from "./edits.js";

/** @import { Asker } from "./asker.js" */
/** @import { Queue } from "./queue.js" */
/** @import { Annotations, Offered } from "../types.js" */

/** With more edits than this unanswered the kernel is busy, and questions would only pile up. */
const MOST_PENDING = 3;

/** @param {Annotations} annotations */
const entitiesOf = ({ entities }) =>
  entities.map(({ id, label, spans }) => JSON.stringify([id, label, spans])).sort();

/** Keeps the suggestions on screen in step with the user's entities, and with the slider. */
export class Follower {
  /** @type {Queue["sheet"]} */
  #sheet = null;
  /** The entities that the relation suggestions were made for. @type {string[]} */
  #followed = [];
  /** @type {Annotations | null} */
  #asked = null;
  #queue;
  #asker;
  #changed;

  /** @param {Queue} queue @param {Asker} asker @param {() => void} changed */
  constructor(queue, asker, changed) {
    this.#queue = queue;
    this.#asker = asker;
    this.#changed = changed;
  }

  /** Asks for new relation suggestions if the entities have changed. */
  check() {
    const { sheet, mode, outbox } = this.#queue;
    if (sheet !== this.#sheet) {
      this.#sheet = sheet;
      this.#followed = sheet ? entitiesOf(sheet.annotations) : [];
    }
    if (sheet?.status !== "draft" || mode === "off" || sheet.item.apart) return;
    if (sheet.annotations === this.#asked || outbox.pending.length > MOST_PENDING) return;
    if (same(entitiesOf(sheet.annotations), this.#followed)) return;
    this.#asked = sheet.annotations;
    // Without an answer the suggestions stay as they are, and the next edit asks again.
    this.#renew((shown) => this.#asker.ask("relink", shown)).catch(() => {});
  }

  /** @param {number} least */
  async setLeast(least) {
    if (!this.#queue.sheet) await this.#asker.ask("least", { least });
    else await this.#renew((shown) => this.#asker.ask("least", { least, ...shown }));
  }

  /**
   * An answer to anything but what is on screen now is dropped.
   * @param {(shown: Annotations & {sentence: number, offer: object | null}) => Promise<Offered | null>} ask
   */
  async #renew(ask) {
    const { sheet } = this.#queue;
    if (!sheet) return;
    const { annotations, offer, item } = sheet;
    const offered = await ask({ sentence: item.id, offer, ...annotations });
    if (this.#queue.sheet !== sheet || sheet.annotations !== annotations) return;
    if (offered) this.#queue.takeOffer(offered);
    this.#followed = entitiesOf(sheet.annotations);
    this.#changed();
  }
}
