// Small builders for the page. Text only ever becomes text nodes: no module parses HTML, so a label can't be markup.

const SVG = "http://www.w3.org/2000/svg";
// Long enough to read a sentence.
const TOAST_MS = 6000;

const ICONS = {
  pen: "M4 20l1-4L16.5 4.5a2.1 2.1 0 013 3L8 19zM14.5 6.5l3 3",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  phone: "M9 3h6a2 2 0 012 2v14a2 2 0 01-2 2H9a2 2 0 01-2-2V5a2 2 0 012-2zM11 18h2",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  question: "M8.5 9a3.5 3.5 0 115.5 2.9c-1.2.8-2 1.4-2 2.8M12 18.5v.1",
  dots: "M6 12h.1M12 12h.1M18 12h.1",
  warning: "M12 6v8M12 18v.1",
};

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (text, onclick, className = "") =>
  element("button", { type: "button", className, onclick }, text);

export function iconButton(name, title, onclick) {
  return element(
    "button",
    { type: "button", className: "quiet round", title, "aria-label": title, onclick },
    icon(name),
  );
}

// <bdi> keeps a right-to-left label from reordering the words around it.
export const labelText = (label) => element("bdi", { title: label }, label);

export const percent = (score) => `${Math.round(score * 100)}%`;

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function picture(className, viewBox, outline) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  return svg;
}

export const icon = (name) => picture("icon", "0 0 24 24", ICONS[name]);

export function toast(text) {
  const note = element("div", { className: "toast" }, text);
  byId("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

// A modal sheet. `attempt` runs a step that may fail, and shows the failure in the sheet.
export function openDialog(className, title, ...content) {
  const heading = element("h2", { id: `${className}-title` }, title);
  const problem = element("p", { className: "problem", role: "alert", hidden: true });
  const dialog = element(
    "dialog",
    { className, tabIndex: -1, "aria-labelledby": heading.id, onclose: () => dialog.remove() },
    element(
      "header",
      {},
      heading,
      iconButton("close", "Close", () => dialog.close()),
    ),
    problem,
    ...content,
  );
  document.body.append(dialog);
  dialog.showModal();
  if (!dialog.querySelector("[autofocus]")) dialog.focus();

  async function attempt(step) {
    problem.hidden = true;
    try {
      await step();
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
      problem.scrollIntoView({ block: "nearest" });
    }
  }
  return { dialog, heading, attempt };
}

// One text field and its button.
export function textForm(properties, action, submit) {
  const input = element("input", { required: true, autocomplete: "off", autocapitalize: "none", ...properties });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value.trim());
  };
  return element("form", { className: "row", onsubmit }, input, element("button", {}, action));
}
