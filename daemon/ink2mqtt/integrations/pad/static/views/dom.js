// Views describe elements with h(), and render() changes the page to match, leaving alone whatever is the same, so that
// focus, scrolling and typing survive. Text only ever becomes text nodes: no module parses HTML.
//
// A child is text, an element's description, a real node, a list of those, or nothing (null, false or undefined).
// Properties are attributes, but for `key` (which tells the members of a list apart), `on…`, `value`, `style` (a map),
// and `shown(node)`, which is called after each rendering.

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "g", "path", "circle", "text"]);
const FOCUSABLE = "button, input, select, a[href]";

// For each element, its children by key, as { node, wanted }.
const mounted = new WeakMap();
const afterwards = [];

export const h = (tag, properties, ...children) => ({ tag, properties: properties ?? {}, children });

export function render(root, children) {
  const focused = [];
  for (let node = document.activeElement; node && node !== root; node = node.parentElement) focused.push(node);
  patch(root, children);
  for (const call of afterwards.splice(0)) call();
  if (focused.length && document.activeElement === root) refocus(focused);
}

// When the focused control has gone, focus stays as near to it as it can.
function refocus([focused, ...around]) {
  const visible = (node) => node.getClientRects().length;
  const near = around.flatMap((node) => [...node.querySelectorAll("[autofocus]"), ...node.querySelectorAll(FOCUSABLE)]);
  // A field would bring up a phone's keyboard.
  [focused, ...near.filter((node) => node.localName !== "input")].find(visible)?.focus({ preventScroll: true });
}

function* flatten(children, path = "") {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) yield* flatten(child, `${path}${index}.`);
    else if (child) yield [`${child.tag} ${path}${child.properties?.key ?? `#${index}`}`, child];
  }
}

function patch(parent, children) {
  const before = mounted.get(parent) ?? new Map();
  const after = new Map();
  for (const [key, wanted] of flatten(children)) after.set(key, { node: update(before.get(key), wanted), wanted });
  for (const [key, { node }] of before) if (after.get(key)?.node !== node) node.remove();
  let next = parent.firstChild;
  for (const { node } of after.values()) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
  mounted.set(parent, after);
}

function update(old, wanted) {
  if (old?.wanted === wanted) return old.node;
  if (wanted instanceof Node) return wanted;
  if (typeof wanted === "string") return document.createTextNode(wanted);
  const { tag, properties, children } = wanted;
  const node = old?.node ?? (SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag));
  // Children first: a select can take only the value of an option that it has.
  patch(node, children);
  const had = old?.wanted.properties ?? {};
  for (const name of Object.keys({ ...had, ...properties })) assign(node, name, properties[name], had[name]);
  return node;
}

function assign(node, name, value, old) {
  if (name === "shown") afterwards.push(() => value?.(node));
  // The user changes a value too, so that is compared with the page.
  else if (name === "key" || value === (name === "value" ? node.value : old)) return;
  else if (name === "value" || name.startsWith("on")) node[name] = value;
  else if (name === "style") for (const entry of Object.entries(value)) node.style.setProperty(...entry);
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value);
}

// The same description for the same object, which render() then skips.
export function remembered(describe) {
  const known = new WeakMap();
  return (object) => known.get(object) ?? known.set(object, describe(object)).get(object);
}
