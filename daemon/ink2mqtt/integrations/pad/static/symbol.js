// One symbol's sheet: its examples, what it is confused with, its name and its options. Each change is saved at once.

import { confusionNote } from "./confusions.js";
import { button, element, icon, iconButton, labelText, openDialog, plural, textForm } from "./dom.js";
import { openTeacher } from "./teach.js";
import { thumbnail } from "./thumbnail.js";

const SHAPE = {
  title: "Built-in shape",
  help: "Known without being taught",
  values: [
    [true, "On"],
    [false, "Off"],
  ],
};
const OPTIONS = {
  rotation: {
    title: "Rotation",
    help: "Upright keeps + apart from ×",
    values: [
      ["upright", "Upright"],
      ["any", "Any angle"],
    ],
  },
  direction: {
    title: "Direction",
    help: "Whether the way the pen moves matters",
    values: [
      ["auto", "Auto"],
      ["always", "Always"],
      ["never", "Never"],
    ],
  },
  strictness: {
    title: "Strictness",
    help: "How close a drawing must be",
    values: [
      [0.25, "Lenient"],
      [null, "Default"],
      [0.75, "Strict"],
    ],
  },
};

export function openSymbol(library, label) {
  const body = element("div", { className: "sheet" });
  const { dialog, heading, attempt } = openDialog("symbol", labelText(label), body);
  let loads = 0;
  attempt(load);

  async function load() {
    const turn = ++loads;
    const symbol = await library.request("show", { label });
    for (let page = symbol; page.next !== null;) {
      page = await library.request("show", { label, after: page.next });
      symbol.examples.push(...page.examples);
    }
    const { confused_with } = await library.request("confusions", { label });
    symbol.switchedOff = symbol.builtin && (await library.request("info")).builtin_off.includes(label);
    if (turn !== loads) return;
    const focused = document.activeElement.id;
    heading.replaceChildren(labelText(label));
    body.replaceChildren(examples(symbol), confusionNote(library, confused_with), ...options(symbol), footer(symbol));
    (document.getElementById(focused) ?? dialog).focus();
  }

  // Loaded again after a refusal too, so that the controls show what the daemon has.
  const change = (op, data) => attempt(() => library.request(op, data).finally(load));
  const finish = (op, data) => attempt(() => library.request(op, data).then(() => dialog.close()));

  function examples(symbol) {
    const last = symbol.examples.length === 1 && !symbol.builtin;
    const taught = symbol.examples.map(({ id, strokes }) => {
      const remove = () => confirmDeleting("Delete this example?", () => change("delete", { example: id }));
      return element("div", {}, thumbnail(strokes), !last && iconButton("close", "Delete this example", remove));
    });
    const more = button(icon("plus"), () => (dialog.close(), openTeacher(library, label)), "more");
    more.title = "Add examples";
    const ideal = symbol.builtin_examples
      .slice(0, 1)
      .map((strokes) => element("div", { title: "Built in" }, thumbnail(strokes)));
    return element("div", { className: "examples" }, ...ideal, ...taught, more);
  }

  function options(symbol) {
    const configure = (option) => (value) => change("configure", { label, [option]: value });
    const rename = (to) =>
      attempt(async () => {
        const renamed = await library.request("rename", { label, to });
        label = renamed.label;
        await load();
        if (renamed.warning) throw new Error(`Renamed, but ${renamed.warning}`);
      });
    const switchShape = (enabled) => change("builtin", { labels: [label], enabled });
    return [
      symbol.builtin && choice(SHAPE, !symbol.switchedOff, switchShape),
      symbol.enabled &&
        setting(
          "Name",
          "Automations listen for this",
          textForm({ value: label, "aria-label": "Name" }, "Rename", rename),
        ),
      ...Object.entries(OPTIONS).map(([name, option]) => choice(option, symbol[name], configure(name))),
    ].filter(Boolean);
  }

  function footer(symbol) {
    const question = ["Delete ", labelText(label), ` and its ${plural(symbol.examples.length, "example")}?`];
    const remove = () => confirmDeleting(element("span", {}, ...question), () => finish("delete", { label }));
    return element(
      "footer",
      {},
      !symbol.builtin && button("Delete symbol", remove, "quiet danger"),
      button("Done", () => dialog.close(), "primary"),
    );
  }
}

function confirmDeleting(question, run) {
  const keep = button("Keep", () => dialog.close());
  const remove = button("Delete", () => (dialog.close(), run()), "primary danger");
  const warning = element("p", {}, "This can't be undone.");
  const { dialog } = openDialog("question", question, warning, element("footer", {}, keep, remove));
}

function setting(title, help, control) {
  return element(
    "div",
    { className: "setting" },
    element("div", {}, element("strong", {}, title), element("small", {}, help)),
    control,
  );
}

function choice({ title, help, values }, current, choose) {
  // A strictness set from the command line may be none of those on offer.
  const offered = values.some(([value]) => value === current) ? values : [...values, [current, `${current}`]];
  const radios = offered.map(([value, text]) => {
    const radio = element("input", { type: "radio", id: `${title}-${text}`, name: title, checked: value === current });
    radio.onchange = () => choose(value);
    return element("label", {}, radio, text);
  });
  return setting(
    title,
    help,
    element("div", { className: "choice", role: "radiogroup", "aria-label": title }, ...radios),
  );
}
