// A sketch: its page, its tools, and the sheets that change a shape and that list and export pages.

import { request } from "../store/connection.js";
import { closeSheet, openSheet } from "../store/navigation.js";
import { query } from "../store/queries.js";
import { board, fit, mend, unsent } from "../store/sketch.js";
import { set, state } from "../store/store.js";
import { button, iconButton, labelText, note, plural, waiting } from "./controls.js";
import { h, remembered } from "./dom.js";
import { ask } from "./sheets.js";
import { pathOf } from "./thumbnail.js";

const TOOLS = { pen: "Pen", eraser: "Eraser", hand: "Move the page, or tap a shape to change it" };
const SHAPES = [
  "rectangle",
  "ellipse",
  "circle",
  "diamond",
  "parallelogram",
  "triangle",
  "pentagon",
  "hexagon",
  "arrow",
  "line",
];
const EXPORTS = [
  ["mermaid", "Mermaid", "mmd"],
  ["excalidraw", "Excalidraw", "excalidraw"],
  ["drawio", "draw.io", "drawio"],
  ["svg", "SVG", "svg"],
  ["png", "PNG", "png"],
];
const WHEN = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

const inkPath = remembered(({ number, id, points }) =>
  h("path", { key: id ?? number, class: "ink", d: pathOf(points) }),
);

// A symbol that has no tidy form keeps its ink, and gets its name.
const shapePath = remembered(({ strokes, label, outline, dashed, fresh, bbox: [left, top, right] }) =>
  outline
    ? h("path", {
        key: `${strokes} ${label}`,
        class: `shape${dashed ? " dashed" : ""}${fresh ? " fresh" : ""}`,
        "data-label": label,
        d: outline,
      })
    : h("text", { key: strokes[0], x: (left + right) / 2, y: top, dy: "-0.6em" }, label),
);

const contentOf = remembered(({ strokes, shapes }) => {
  const covered = new Set([...shapes.values()].filter(({ outline }) => outline).flatMap((shape) => shape.strokes));
  const ink = [...strokes.values()].filter(({ number }) => !covered.has(number));
  return h("g", {}, ink.map(inkPath), [...shapes.values()].map(shapePath));
});

export const isBlank = () => !board.page.strokes.size && !unsent().length;

export function sketchPage() {
  const { x, y, zoom } = board.view;
  return h(
    "svg",
    { id: "sketch", "aria-hidden": true, style: { "--pen": `${3 * Math.max(0.35, Math.min(1, zoom))}px` } },
    h(
      "g",
      { transform: `translate(${x} ${y}) scale(${zoom})`, "font-size": 13 / zoom },
      contentOf(board.page),
      unsent()
        .filter(({ kind }) => kind === "stroke")
        .map(inkPath),
      board.rubbed?.length > 0 && h("path", { class: "rubbed", d: pathOf(board.rubbed) }),
    ),
  );
}

export function sketchTools() {
  const { canUndo, canRedo } = board.page;
  const tool = ([name, title]) =>
    iconButton(name, title, () => set(board, { tool: name }), { "aria-pressed": board.tool === name });
  return h(
    "div",
    { id: "sketch-tools", role: "toolbar", "aria-label": "Sketch" },
    Object.entries(TOOLS).map(tool),
    iconButton("undo", "Undo", () => mend("undo"), { idle: !canUndo && isBlank() }),
    iconButton("redo", "Redo", () => mend("redo"), { idle: !canRedo }),
    iconButton("fit", "Show the whole page", () => fit(false)),
    iconButton("page", "New page", askForNewPage, { idle: isBlank() }),
    state.session?.role === "owner" && iconButton("export", "Pages and export", openPages),
  );
}

const askForNewPage = () =>
  ask(
    () => ["Begin a new page?", "This one is kept."],
    { yes: "New page" },
    () => mend("new_page"),
  );

board.onTap = (number) => number !== undefined && openReshaping(number);

export const shapeWith = (number) => [...board.page.shapes.values()].find(({ strokes }) => strokes.includes(number));

export function openReshaping(number) {
  openSheet((sheet) => {
    const present = shapeWith(number)?.label ?? null;
    function choose(label) {
      closeSheet(sheet);
      if (label !== present) mend("reshape", { strokes: [number], label });
    }
    const option = (label) => button(label ?? "Plain ink", () => choose(label), { "aria-pressed": label === present });
    return {
      className: "question",
      title: "What is it?",
      body: [h("div", { class: "options" }, [null, ...SHAPES].map(option)), h("p", {}, "Nothing is learnt from this.")],
    };
  });
}

function openPages() {
  const { tablet } = state.session;
  let version = Date.now();
  openSheet((sheet) => {
    const { value, error } = query("pages", { tablet }, request, `${version} ${board.page.id}`);
    const attempt = (work) => () => {
      set(sheet, { problem: null, busy: true });
      work()
        .catch((failure) => set(sheet, { problem: failure.message }))
        .finally(() => {
          version += 1;
          set(sheet, { busy: false });
        });
    };
    const exporter = ([format, name, ending]) =>
      button(
        name,
        attempt(() => download(tablet, format, ending)),
        { idle: sheet.busy || !board.page.strokes.size },
      );
    function row({ page, changed, strokes }) {
      const open = attempt(() => request("open_page", { tablet, page }).then(() => closeSheet(sheet)));
      const remove = attempt(() => request("delete_page", { tablet, page }));
      const askToDelete = () =>
        ask(() => ["Delete this page?", "That can't be undone."], { yes: "Delete", danger: true }, remove);
      return h(
        "li",
        { key: page, class: "setting" },
        h("div", {}, h("strong", {}, WHEN.format(changed * 1000)), h("small", {}, plural(strokes, "stroke"))),
        page === board.page.id ? h("small", {}, "Showing") : button("Open", open),
        strokes > 0 && button("Delete", askToDelete, { class: "quiet danger" }),
      );
    }
    return {
      className: "pages",
      title: ["Pages of ", labelText(tablet)],
      body: [
        h("p", {}, sheet.busy ? "Working…" : "Export this page as"),
        h("div", { class: "options" }, EXPORTS.map(exporter)),
        value ? h("ol", { id: "pages" }, value.pages.map(row)) : error ? note("bad", error.message) : waiting(),
      ],
    };
  });
}

async function download(tablet, format, ending) {
  const { page, data } = await request("page", { tablet, format });
  const content = format === "png" ? Uint8Array.from(atob(data), (char) => char.charCodeAt(0)) : data;
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${tablet}-${page}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
