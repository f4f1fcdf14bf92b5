// What the page says about the student's work: dialogs, passing messages, and the bar's words.

import { nameOf } from "./files.js";

const USUAL = "Your work is kept in this browser only.";
const AT_RISK = "This browser may erase your work. Back up often.";
const NOT_PERSISTENT =
  "This browser has not promised to keep your work: it may erase it to make room. " +
  "Press Back up each time that you stop.";
// JupyterLab shows only the first 140 characters of a message.
const IF_FULL = "Press Back up now. Then delete files that you do not need.";
const IF_REFUSED = "Press Back up before you leave.";

export class Notices {
  label = Object.assign(document.createElement("span"), { role: "status" });
  offlineLabel = Object.assign(document.createElement("span"), { className: "cards-offline" });
  #unsaved = new Set();
  #alarm; // the id of the message that stays until all is saved
  #isPersistent;
  #hasAsked = false;

  constructor(lab, base) {
    Object.assign(this, { lab, key: `cards warned ${base}` });
    this.#isPersistent = !recall(this.key); // as the browser last answered
    this.#show();
  }

  get hasUnsaved() {
    return this.#unsaved.size > 0;
  }

  // `what` is anything that stands for the write, until `saved` is called with it.
  notSaved(what, error) {
    if (!this.hasUnsaved) {
      const advice = error.isFull ? IF_FULL : IF_REFUSED;
      const words = `Your work is not being saved. ${error.message} ${advice}`;
      this.#alarm = this.lab.Notification.error(words, { autoClose: false });
    }
    this.#unsaved.add(what);
    this.#show();
  }

  saved(what) {
    if (!this.#unsaved.delete(what) || this.hasUnsaved) return;
    this.lab.Notification.dismiss(this.#alarm);
    this.#show();
  }

  kept(path, place) {
    this.lab.Notification.info(`The earlier ${nameOf(path)} is now ${place}.`, {
      autoClose: 10_000,
    });
  }

  // Firefox puts this question to the student, so it waits until there is some work to keep.
  async askToPersist() {
    if (this.#hasAsked) return;
    this.#hasAsked = true;
    this.#isPersistent = Boolean(await navigator.storage?.persist?.().catch(() => false));
    this.#show();
    const wasWarned = recall(this.key);
    remember(this.key, !this.#isPersistent);
    if (this.#isPersistent || wasWarned) return;
    this.lab.Notification.warning(NOT_PERSISTENT, { autoClose: 12_000 });
  }

  worksOffline(hasRoom) {
    this.offlineLabel.textContent = hasRoom ? "Ready offline" : "Online only";
    this.offlineLabel.title = hasRoom ? "" : "This browser has no room for the whole course";
  }

  done(words) {
    this.lab.Notification.success(words, { autoClose: 8000 });
  }

  // Shows a dialog with a paragraph for each line, which is text or an element.
  // Returns whether the student chose the `other` button.
  async tell(title, lines, other) {
    const { Dialog, Widget, showDialog } = this.lab;
    const body = new Widget();
    body.addClass("cards-news");
    for (const line of lines) body.node.appendChild(document.createElement("p")).append(line);
    const buttons = [...(other ? [Dialog.createButton({ label: other })] : []), Dialog.okButton()];
    return (await showDialog({ title, body, buttons })).button.label === other;
  }

  #show() {
    const words = this.hasUnsaved ? "Not saved!" : this.#isPersistent ? USUAL : AT_RISK;
    if (this.label.title !== words) Object.assign(this.label, { textContent: words, title: words });
    this.label.classList.toggle("cards-alarm", this.hasUnsaved);
  }
}

// Small facts that the page can do without, if the browser will not store them.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It will be said again next time.
  }
}
