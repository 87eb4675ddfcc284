// The symbols that another is easily taken for.

import { percent } from "../store/outcomes.js";
import { library, thumbnailOf } from "../store/queries.js";
import { labelText } from "./controls.js";
import { h } from "./dom.js";
import { thumbnail } from "./thumbnail.js";

// `action(label)` gives a button for each.
export function confusionNote(heading, rivals, action) {
  function entry({ label, score }) {
    const symbol = library()?.symbols.get(label);
    return h(
      "li",
      { key: label },
      thumbnail(symbol && thumbnailOf(symbol)),
      h("div", {}, h("strong", {}, labelText(label)), h("small", {}, `${percent(score)} alike`)),
      action?.(label),
    );
  }
  return h("div", { class: "note warn rivals" }, heading, h("ul", {}, rivals.map(entry)));
}
