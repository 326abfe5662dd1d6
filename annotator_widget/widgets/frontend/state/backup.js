/** @import { Message, Stamp } from "../types.js" */

/**
 * Unacknowledged messages in the browser's storage. Each has a key of its own, so two tabs never
 * overwrite each other's.
 */
export class Backup {
  /** False once a message could not be stored: it then lives only as long as the page. */
  works = true;
  #prefix;
  #storage;
  #lastTime = 0;

  /**
   * @param {string} project
   * @param {() => Storage} storage Even reaching the storage throws where it is switched off.
   */
  constructor(project, storage) {
    this.#prefix = `annotator-widget:${JSON.stringify(project)}:`;
    this.#storage = storage;
  }

  /** @returns {Message[]} What earlier views left, oldest first. */
  read() {
    /** @type {{time: number, message: Message}[]} */
    const records = [];
    this.#attempt((storage) => {
      for (let index = 0; index < storage.length; index++) {
        const key = storage.key(index);
        if (!key?.startsWith(this.#prefix)) continue;
        this.#attempt(() => {
          const record = JSON.parse(storage.getItem(key) ?? "");
          if (this.#key(record.message) === key) records.push(record);
        });
      }
    });
    records.sort((a, b) => a.time - b.time);
    this.#lastTime = records.at(-1)?.time ?? 0;
    return records.map(({ message }) => message);
  }

  /** @param {Message} message */
  write(message) {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const record = JSON.stringify({ time: this.#lastTime, message });
    if (!this.#attempt((storage) => storage.setItem(this.#key(message), record))) {
      this.works = false;
    }
  }

  /** @param {Stamp} message */
  erase(message) {
    this.#attempt((storage) => storage.removeItem(this.#key(message)));
  }

  /** @param {Stamp} message */
  #key({ client, seq }) {
    return `${this.#prefix}${client}:${seq}`;
  }

  /** @param {(storage: Storage) => void} action */
  #attempt(action) {
    try {
      action(this.#storage());
      return true;
    } catch {
      return false;
    }
  }
}
