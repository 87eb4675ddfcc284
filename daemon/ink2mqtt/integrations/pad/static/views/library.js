// The library: a shelf of taught symbols, one for each pack, and what was deleted and can come back.

import { library, thumbnailOf } from "../store/queries.js";
import { set, state } from "../store/store.js";
import { ON_OFF, button, choice, field, icon, labelText, moreButton, note, plural, waiting } from "./controls.js";
import { deletedNote, openCounterExamples } from "./examples.js";
import { h } from "./dom.js";
import { matcher } from "./names.js";
import { change, changeSet, editableSet, packMember, setName } from "./reach.js";
import { openSymbol } from "./symbol.js";
import { openTablet } from "./tablet.js";
import { openTeacher } from "./teach.js";
import { thumbnail } from "./thumbnail.js";

// Several screens of them. More would only slow each key of a search.
const CARDS = 120;
// The newest deletion is offered above the shelves for this long, and beneath them for as long as the daemon has it.
const JUST_DELETED_S = 600;
// Any other picture is scaled to fill its card.
const DOT = [[[0, 0]]];
const PACKS = {
  gestures: ["Gestures", "Quick symbols for a panel"],
  digits: ["Digits", "Write a number, and it is published as text"],
  letters: ["Letters", "Write in capitals, and it is published as text"],
  words: ["Words", "Write as you usually do. The first time, a 21 MB model is fetched"],
  shapes: ["Shapes", "Figures of any proportions, with their geometry"],
};

export function libraryView() {
  const listing = library();
  return h(
    "main",
    { id: "library-view" },
    h(
      "div",
      { class: "heading" },
      h("div", {}, h("h1", {}, "Library"), h("p", { id: "library-count" }, listing && listensFor(listing))),
      field(state, "search", "Search the library", { id: "search", type: "search", placeholder: "Search" }),
      button([icon("plus"), "Teach a symbol"], () => openTeacher(), { class: "primary" }),
    ),
    h("div", { id: "shelves" }, listing ? shelves(listing) : waiting()),
  );
}

function listensFor({ listening, tablet }) {
  const words = [labelText(state.session.tablet), ` listens for ${plural(listening.size, "symbol")}`];
  const which = tablet.set ? [": the set ", setName(tablet.set)] : tablet.mode === "sketch" && ", in sketch mode";
  return [words, which, " ", button("Change", () => openTablet(), { class: "chip link" })];
}

function shelves(listing) {
  const { taught, packs, symbols, deleted, counter_examples: nothings } = listing;
  const searching = state.search.trim();
  const matches = matcher(state.search);
  const found = (all) => all.filter((symbol) => matches(symbol.label));
  const ofPack = (pack) =>
    found(pack.labels.map((label) => symbols.get(label)).filter((symbol) => symbol?.packs.includes(pack.name)));
  const fresh = deleted.slice(0, 1).filter(({ time }) => Date.now() / 1000 - time < JUST_DELETED_S);
  const older = deleted.slice(fresh.length).filter(({ label }) => matches(label ?? ""));
  const justDeleted = h("div", { class: "just-deleted" }, fresh.map(deletedNote));
  const deletedLately =
    older.length > 0 && h("section", { class: "deleted" }, h("h2", {}, "Deleted lately"), older.map(deletedNote));
  if (searching) {
    const all = [["Taught", found(taught)], ...packs.map((pack) => [titleOf(pack), ofPack(pack)])];
    const filled = all.filter(([, cards]) => cards.length).map(([title, cards]) => shelf(title, {}, cards));
    return [justDeleted, filled.length ? filled : h("p", { class: "empty" }, "No match."), deletedLately];
  }
  const empty = "Nothing yet. Draw a symbol three times, and it is recognised from then on.";
  return [
    justDeleted,
    shelf("Taught", { empty }, taught, nothings > 0 && nothingCard(nothings)),
    packs.map((pack) =>
      shelf(
        titleOf(pack),
        { help: PACKS[pack.name]?.[1], tools: packTools(pack), notes: pack.name === "words" && wordNotes() },
        ofPack(pack),
      ),
    ),
    deletedLately,
  ];
}

const titleOf = ({ name }) => PACKS[name]?.[0] ?? name;

function wordNotes() {
  const { words, words_trouble: trouble } = library();
  const favoured = (word) =>
    button([labelText(word), icon("close")], () => change("words", { remove: [word] }), {
      key: word,
      class: "chip member",
      "aria-label": `Stop favouring ${word}`,
    });
  return [
    state.download && h("progress", { value: state.download.share, "aria-label": "Fetching the model" }),
    trouble && note("bad", trouble),
    words.length > 0 && h("div", { class: "members" }, h("small", {}, "Favoured"), words.slice(-CARDS).map(favoured)),
  ];
}

function packTools({ name, enabled }) {
  const { tablet, packs_fixed: fixed } = library();
  const member = packMember(name);
  const switchFor = (words, title, ...rest) => h("div", {}, h("small", {}, words), choice(title, ON_OFF, ...rest));
  return [
    switchFor(
      fixed ? "All tablets, by the settings file" : "All tablets",
      `${name} for all tablets`,
      enabled,
      (on) => change("pack", { name, enabled: on }),
      fixed,
    ),
    tablet.members &&
      switchFor(
        ["In ", labelText(tablet.set)],
        `${name} in the set`,
        tablet.members.includes(member),
        (inside) => changeSet(member, inside),
        !editableSet(),
      ),
  ];
}

function shelf(title, { help, tools, empty, notes }, symbols, extra) {
  const count = state.shelves[title] ?? CARDS;
  const more = () => set(state.shelves, { [title]: count + 4 * CARDS });
  return h(
    "section",
    { key: title, "aria-label": title },
    h("header", {}, h("div", {}, h("h2", {}, title), help && h("small", {}, help)), tools),
    symbols.length || extra
      ? h("div", { class: "cards" }, symbols.slice(0, count).map(card), extra)
      : empty && h("p", { class: "empty" }, empty),
    notes,
    symbols.length > count && moreButton(`Show more of the ${symbols.length}`, more, "section", ".card:not(.nothing)"),
  );
}

function card(symbol) {
  const heard = library().listening.has(symbol.label);
  const content = [
    thumbnail(symbol.character && symbol.label === "." ? DOT : thumbnailOf(symbol)),
    h("strong", {}, labelText(symbol.label)),
    h("small", {}, summary(symbol, heard)),
  ];
  return button(content, () => openSymbol(symbol.label), { key: symbol.label, class: heard ? "card" : "card off" });
}

function summary({ builtin, enabled, examples, rotation }, heard) {
  if (!enabled) return "Switched off";
  if (!heard) return library().tablet.set ? "Not in the set" : "Not on this tablet";
  if (!examples) return rotation === "any" ? "Any angle" : "Built in";
  return `${builtin ? "+ " : ""}${plural(examples, "example")}${rotation === "any" ? ", any angle" : ""}`;
}

function nothingCard(count) {
  const content = [icon("close"), h("strong", {}, "Nothing"), h("small", {}, plural(count, "counter-example"))];
  return button(content, openCounterExamples, { class: "card nothing" });
}
