// The symbols that another is easily taken for, shown after teaching and on a symbol's own sheet.

import { element, labelText, percent } from "./dom.js";
import { thumbnail } from "./thumbnail.js";

export function confusionNote(library, rivals) {
  if (!rivals.length) return element("p", { className: "note good" }, "No other symbol is easily confused with it.");
  const entries = rivals.map(({ label, score }) =>
    element(
      "li",
      {},
      thumbnail(library.find(label)?.thumbnail ?? []),
      labelText(label),
      element("small", {}, `${percent(score)} alike`),
    ),
  );
  return element("div", { className: "note warn" }, "It might be confused with", element("ul", {}, ...entries));
}
