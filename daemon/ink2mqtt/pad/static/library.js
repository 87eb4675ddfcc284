// The library as the daemon last listed it, and its view: a shelf of taught symbols and one of built-in ones.

import { byId, element, labelText, plural, toast } from "./dom.js";
import { openSymbol } from "./symbol.js";
import { openTeacher } from "./teach.js";
import { thumbnail } from "./thumbnail.js";

// Offered on the empty canvas, where they are switched on: quick to draw, and unlike each other.
const SAMPLES = ["star", "circle", "check", "heart", "triangle"];

export class Library {
  symbols = [];
  builtinOff = [];
  #connection;
  #loading = false;
  #outdated = true;

  constructor(connection) {
    this.#connection = connection;
    connection.on("library", () => this.refresh());
    byId("search").oninput = () => this.show();
    byId("teach").onclick = () => openTeacher(this);
  }

  request(op, data) {
    return this.#connection.request(op, data);
  }

  // Changes that come while a list is on its way cost one more list, however many they are.
  async refresh() {
    this.#outdated = true;
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (this.#outdated) {
        this.#outdated = false;
        ({ symbols: this.symbols, builtin_off: this.builtinOff } = await this.request("thumbnails"));
        this.show();
      }
    } catch (error) {
      if (this.#connection.reachable) toast(error.message);
    } finally {
      this.#loading = false;
    }
  }

  find(label) {
    return this.symbols.find((symbol) => symbol.label === label);
  }

  // Makes a text field suggest the library's labels; the returned list goes anywhere beside it.
  suggestionsFor(input) {
    input.setAttribute("list", "labels");
    return element("datalist", { id: "labels" }, ...this.symbols.map(({ label }) => element("option", { value: label })));
  }

  show() {
    const samples = SAMPLES.map((label) => this.find(label)).filter((symbol) => symbol?.enabled);
    byId("samples").replaceChildren(...samples.map((symbol) => thumbnail(symbol.thumbnail)));
    if (document.body.dataset.view !== "library") return;

    const wanted = byId("search").value.trim().toLowerCase();
    const found = this.symbols.filter(({ label }) => label.toLowerCase().includes(wanted));
    const enabled = this.symbols.filter((symbol) => symbol.enabled);
    const nothing = wanted ? "No match." : "Nothing yet. Draw a symbol three times, and it is recognised from then on.";
    byId("library-count").textContent = `Listening for ${plural(enabled.length, "symbol")}`;
    byId("shelves").replaceChildren(
      this.#shelf("Taught", found.filter((symbol) => !symbol.builtin), nothing),
      this.#shelf("Built in", found.filter((symbol) => symbol.builtin), "No match."),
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
    const content = cards.length ? element("div", { className: "cards" }, ...cards) : element("p", { className: "empty" }, nothing);
    return element("section", {}, element("h2", {}, title), content);
  }
}

function summary({ builtin, enabled, examples, rotation }) {
  if (!enabled) return "Switched off";
  const count = !builtin ? plural(examples, "example") : examples ? `+ ${plural(examples, "example")}` : "Built in";
  return rotation === "any" ? `${count} · any angle` : count;
}
