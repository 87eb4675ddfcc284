// One symbol's sheet: its examples, what it is confused with, its name and its options. Each change is saved at once.

import { confusionNote } from "./confusions.js";
import { button, element, icon, iconButton, labelText, openDialog, plural, textForm } from "./dom.js";
import { openTeacher } from "./teach.js";
import { thumbnail } from "./thumbnail.js";

export function openSymbol(library, label) {
  const body = element("div", { className: "sheet" });
  const { dialog, heading, attempt } = openDialog("symbol", labelText(label), body);
  attempt(load);

  async function load() {
    const symbol = await library.request("show", { label });
    for (let page = symbol; page.next !== null; ) {
      page = await library.request("show", { label, after: page.next });
      symbol.examples.push(...page.examples);
    }
    const { confused_with } = await library.request("confusions", { label });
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
      const remove = () => confirmed("Delete this example?", "Delete", () => change("delete", { example: id }));
      return element("div", {}, thumbnail(strokes), !last && iconButton("close", "Delete this example", remove));
    });
    const more = button(icon("plus"), () => (dialog.close(), openTeacher(library, label)), "more");
    more.title = "Add examples";
    const ideal = symbol.builtin_examples.slice(0, 1).map((strokes) => element("div", { title: "Built in" }, thumbnail(strokes)));
    return element("div", { className: "examples" }, ...ideal, ...taught, more);
  }

  function options(symbol) {
    const configure = (option) => (value) => change("configure", { label, [option]: value });
    const rename = (to) =>
      attempt(async () => {
        if (to === label) return;
        label = (await library.request("rename", { label, to })).label;
        await load();
      });
    const strictness = [[0.25, "Lenient"], [null, "Default"], [0.75, "Strict"]];
    if (!strictness.some(([value]) => value === symbol.strictness)) strictness.push([symbol.strictness, `${symbol.strictness}`]);
    return [
      symbol.builtin
        ? choice("Built-in shape", "Whether it is recognised without being taught", [[true, "On"], [false, "Off"]],
            !library.builtinOff.includes(label), (enabled) => change("builtin", { labels: [label], enabled }))
        : setting("Name", "Automations listen for this", textForm({ value: label, "aria-label": "Name" }, "Rename", rename)),
      choice("Rotation", "Upright keeps + apart from ×", [["upright", "Upright"], ["any", "Any angle"]],
        symbol.rotation, configure("rotation")),
      choice("Direction", "Whether the way the pen moves matters", [["auto", "Auto"], ["always", "Always"], ["never", "Never"]],
        symbol.direction, configure("direction")),
      choice("Strictness", "How close a drawing must be", strictness, symbol.strictness, configure("strictness")),
    ];
  }

  function footer(symbol) {
    const question = ["Delete ", labelText(label), ` and its ${plural(symbol.examples.length, "example")}?`];
    const remove = () => confirmed(element("span", {}, ...question), "Delete", () => finish("delete", { label }));
    return element(
      "footer",
      {},
      !symbol.builtin && button("Delete symbol", remove, "quiet danger"),
      button("Done", () => dialog.close(), "primary"),
    );
  }
}

function confirmed(question, action, run) {
  const answers = element("footer", {}, button("Keep", () => dialog.close()), button(action, () => (dialog.close(), run()), "primary danger"));
  const { dialog } = openDialog("question", question, element("p", {}, "This can't be undone."), answers);
}

function setting(title, help, control) {
  return element("div", { className: "setting" }, element("div", {}, element("strong", {}, title), element("small", {}, help)), control);
}

function choice(title, help, values, current, choose) {
  const radios = values.map(([value, text]) => {
    const properties = { type: "radio", id: `${title}-${text}`, name: title, checked: value === current, onchange: () => choose(value) };
    return element("label", {}, element("input", properties), text);
  });
  return setting(title, help, element("div", { className: "choice", role: "radiogroup", "aria-label": title }, ...radios));
}
