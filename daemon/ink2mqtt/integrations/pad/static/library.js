// The library as the daemon last listed it, and its view: a shelf of taught symbols and one of built-in ones.

import { byId, element, labelText, plural, toast } from "./dom.js";
import { openSymbol } from "./symbol.js";
import { openTeacher } from "./teach.js";
import { thumbnail } from "./thumbnail.js";

// Offered on the empty canvas, where they are switched on: quick to draw, and unlike each other.
const SAMPLES = ["star", "circle", "check", "heart", "triangle"];

const isOpen = () => document.body.dataset.view === "library";

export class Library {
  symbols = [];
  #connection;
  #loading = null;
  #outdated = true;

  constructor(connection) {
    this.#connection = connection;
    connection.on("library", () => this.changed());
    byId("search").oninput = () => this.#show();
    byId("teach").onclick = () => openTeacher(this);
  }

  request(op, data) {
    return this.#connection.request(op, data);
  }

  // A page that is only drawn on doesn't follow every change: it catches up when it next needs the list.
  changed() {
    this.#outdated = true;
    if (isOpen() || !this.symbols.length) this.#catchUp();
  }

  open() {
    this.#show();
    this.#catchUp();
  }

  find(label) {
    return this.symbols.find((symbol) => symbol.label === label);
  }

  // Makes a text field suggest the library's labels; the returned list goes anywhere beside it.
  suggestionsFor(input) {
    const list = element("datalist", { id: "labels" });
    input.setAttribute("list", list.id);
    this.#catchUp().then(() => list.append(...this.symbols.map(({ label }) => element("option", { value: label }))));
    return list;
  }

  #catchUp() {
    return (this.#loading ??= this.#load()
      .catch((error) => this.#connection.reachable && toast(error.message))
      .finally(() => (this.#loading = null)));
  }

  // Changes that come while a list is on its way cost one more list, however many they are.
  async #load() {
    while (this.#outdated && this.#connection.reachable) {
      this.#outdated = false;
      const symbols = [];
      for (let page = { next: 0 }; page.next !== null;) {
        page = await this.request("thumbnails", { start: page.next });
        symbols.push(...page.symbols);
        // The first page fills an empty screen at once; later lists replace the old one whole.
        if (page.next === null || !this.symbols.length) {
          this.symbols = [...symbols];
          this.#show();
        }
      }
    }
  }

  #show() {
    const samples = SAMPLES.map((label) => this.find(label)).filter((symbol) => symbol?.enabled);
    byId("samples").replaceChildren(...samples.map((symbol) => thumbnail(symbol.thumbnail)));
    if (!isOpen() || !this.symbols.length) return;

    const wanted = byId("search").value.trim().toLowerCase();
    const found = this.symbols.filter(({ label }) => label.toLowerCase().includes(wanted));
    const enabled = this.symbols.filter((symbol) => symbol.enabled);
    const nothing = wanted ? "No match." : "Nothing yet. Draw a symbol three times, and it is recognised from then on.";
    byId("library-count").textContent = `Listening for ${plural(enabled.length, "symbol")}`;
    byId("shelves").replaceChildren(
      this.#shelf(
        "Taught",
        found.filter((symbol) => !symbol.builtin),
        nothing,
      ),
      this.#shelf(
        "Built in",
        found.filter((symbol) => symbol.builtin),
        "No match.",
      ),
    );
  }

  #shelf(title, symbols, nothing) {
    const cards = symbols.map((symbol) =>
      element(
        "button",
        { className: symbol.enabled ? "card" : "card off", onclick: () => openSymbol(this, symbol.label) },
        thumbnail(symbol.thumbnail),
        element("strong", {}, labelText(symbol.label)),
        element("small", {}, summary(symbol)),
      ),
    );
    const content = cards.length
      ? element("div", { className: "cards" }, ...cards)
      : element("p", { className: "empty" }, nothing);
    return element("section", {}, element("h2", {}, title), content);
  }
}

function summary({ builtin, enabled, examples, rotation }) {
  if (!enabled) return "Switched off";
  if (!examples) return rotation === "any" ? "Any angle" : "Upright";
  return `${builtin ? "+ " : ""}${plural(examples, "example")}${rotation === "any" ? ", any angle" : ""}`;
}
