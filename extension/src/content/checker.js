// Sends posts to the server, visible ones first, and keeps trying when it fails.

import { failureOf } from "../shared/faults.js";
import { ask } from "../shared/messages.js";

/** @typedef {import("./posts.js").Post} Post */

// Small batches, so that a post scrolled into view never waits long behind others.
const BATCH_POSTS = 16;
const BATCH_CHARACTERS = 8_000;
// How soon an idle page learns of new word lists, or of a server that has gone.
const HEARTBEAT_SECONDS = 30;
const LONGEST_RETRY_SECONDS = 15;
/** Failures that one post may have caused. */
const CAUSED_BY_A_POST = ["large", "rejected", "timeout"];

export class Checker {
  /** @type {Account | undefined} */
  account;
  /** @type {import("../shared/faults.js").Failure | null} */
  failure = null;
  #greet = true;
  #running = false;
  #stopped = false;
  #failures = 0;
  #timer = 0;
  #posts;
  #listener;

  /**
   * @param {import("./posts.js").Posts} posts
   * @param {{ changed(post: Post): void, updated(): void }} listener
   */
  constructor(posts, listener) {
    this.#posts = posts;
    this.#listener = listener;
  }

  /** The posts with no answer from the server's present models and word lists. */
  get waiting() {
    return this.#posts.all.filter((post) => !post.answer || post.answer.revision !== this.account?.revision);
  }

  /** Asks the server how it is, and then checks whatever that leaves to check. */
  refresh() {
    this.#greet = true;
    void this.#run();
  }

  /** Checks new posts, unless a retry is already planned. */
  wake() {
    if (!this.failure && this.#ready().length) void this.#run();
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  async #run() {
    if (this.#running || this.#stopped) return;
    this.#running = true;
    clearTimeout(this.#timer);
    let pause = HEARTBEAT_SECONDS;
    try {
      while (!this.#stopped && (this.#greet || this.#ready().length)) {
        await (this.#greet ? this.#sayHello() : this.#send(this.#nextBatch()));
        if (!this.#stopped) this.#listener.updated();
      }
      this.failure = null;
      this.#failures = 0;
    } catch (error) {
      this.failure = failureOf(error);
      pause = this.failure.retryAfter ?? Math.min(2 ** this.#failures++, LONGEST_RETRY_SECONDS);
    }
    this.#running = false;
    if (this.#stopped) return;
    // A hidden tab rests, and is refreshed when it is shown.
    this.#timer = setTimeout(() => document.hidden || this.refresh(), pause * 1000);
    this.#listener.updated();
  }

  async #sayHello() {
    this.#greet = false;
    this.account = await ask("account");
    // A post that failed for any reason but its length gets another try.
    for (const { answer } of this.#posts.all) {
      if (answer?.failure && answer.failure.kind !== "large") answer.revision = "";
    }
  }

  /** The waiting posts whose place on the screen is known. A hidden tab never learns that. */
  #ready() {
    return this.waiting.filter((post) => post.visible !== undefined || document.hidden);
  }

  #nextBatch() {
    const ready = this.#ready();
    const visible = ready.filter((post) => post.visible);
    const batch = [];
    let characters = 0;
    for (const post of visible.length ? visible : ready) {
      characters += this.#posts.read(post).text.length;
      if (batch.length && (post.alone || characters > BATCH_CHARACTERS)) break;
      batch.push(post);
      if (post.alone || batch.length === BATCH_POSTS) break;
    }
    return batch;
  }

  /** @param {Post[]} batch */
  async #send(batch) {
    const account = /** @type {Account} */ (this.account);
    const { revision } = account;
    const texts = batch.map((post) => this.#posts.read(post).text);
    /** @type {import("./posts.js").Answer[]} */
    let answers;
    try {
      /** @type {Checked} */
      const reply = await ask("check", { texts, revision });
      account.revision = reply.revision;
      answers = reply.results.map((result) => ({ revision, result }));
    } catch (error) {
      const failure = failureOf(error);
      if (!CAUSED_BY_A_POST.includes(failure.kind)) throw error;
      // If the server is hung as a whole, the greeting says so, and no post takes the blame.
      if (failure.kind === "timeout") await ask("account");
      if (batch.length > 1) return batch.forEach((post) => (post.alone = true));
      answers = [{ revision, failure }];
    }
    this.failure = null;
    if (this.#stopped || account.revision !== revision) return;
    batch.forEach((post, i) => {
      // The post may have been edited or removed while the server worked.
      if (!this.#posts.has(post) || this.#posts.read(post).text !== texts[i]) return;
      post.answer = answers[i];
      this.#listener.changed(post);
    });
  }
}
