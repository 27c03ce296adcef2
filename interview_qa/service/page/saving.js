// Sending changes to the store: in order, and again and again until it has them.

import { call } from "./api.js";
import { counted } from "./dom.js";
import { showProblem } from "./messages.js";
import { showSaving } from "./workspace.js";

const RETRY_PAUSE = 1000;

export const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

export class Saver {
  #waiting = new Map();
  #sending = null;
  nChanges = 0;

  // `revision` is the store's, as far as this page has followed it.
  constructor(edition, revision) {
    Object.assign(this, { edition, revision });
    showSaving("Saved", "good");
  }

  get isIdle() {
    return !this.#sending;
  }

  add(changes) {
    for (const [id, label] of changes) this.#waiting.set(id, label);
    this.nChanges++;
    this.#sending ??= this.#send();
  }

  async #send() {
    let hasFailed = false;
    showSaving("Saving…", "plain");
    while (this.#waiting.size) {
      const decisions = [...this.#waiting];
      try {
        const { revision } = await call("review/decisions", JSON.stringify({ edition: this.edition, decisions }));
        if (revision === this.revision + 1) this.revision = revision; // or another page has made changes
        for (const [id, label] of decisions) if (this.#waiting.get(id) === label) this.#waiting.delete(id);
      } catch (error) {
        hasFailed = true;
        showSaving(`${counted(this.#waiting.size, "change")} not saved`, "bad");
        const advice = error.status === 409 ? "Reload the page, and make them again." : "The page keeps trying.";
        showProblem(new Error(`Your latest changes are not saved. ${error.message} ${advice}`));
        await pause(RETRY_PAUSE);
      }
    }
    if (hasFailed) showProblem(null);
    showSaving("Saved", "good");
    this.#sending = null;
  }

  // Once all that is waiting has been saved.
  async settled() {
    await this.#sending;
  }
}
