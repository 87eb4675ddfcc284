// What became of a drawing, in words: { tone, title, detail }.

const REJECTIONS = {
  unknown: ["Not recognised", "Like no known symbol"],
  ambiguous: ["Not recognised", "It could be more than one symbol"],
  too_little_ink: ["Too little ink", "Draw it larger"],
  too_much_ink: ["Too much ink", "Draw one symbol, then pause"],
  incomplete: ["Incomplete", "Part of it may be missing, so it was not used"],
  stale: ["Too late", "The network held it up, so nothing fired"],
  unexpected: ["Not expected", "This tablet takes only certain numbers or words"],
  busy: ["Not read", "Too many words were waiting. Write it again"],
  captured: ["Kept as an example", "It triggers nothing"],
};
const CONTINUED = ["Came too late", "What you drew before it had its answer already"];
const UNREAD = ["unknown", "ambiguous"];

export const percent = (score) => `${Math.round(score * 100)}%`;

export const isText = (result) => "characters" in result;

// Ink that was rejected for any other reason is no example of anything.
export const isTeachable = ({ teachable, reason }) => teachable ?? [null, "unexpected", ...UNREAD].includes(reason);

export function outcomeOf(result) {
  const { label, text, score, reason, candidates, guess } = result;
  if (result.replaced_text) return { tone: "good", title: text, detail: `Sent in place of ${result.replaced_text}` };
  if (reason === null)
    return { tone: "good", title: text ?? label, detail: `${isText(result) ? "Text, " : ""}${percent(score)} match` };
  if (isText(result) && UNREAD.includes(reason))
    return {
      tone: "warn",
      title: "Not read",
      detail: guess ? `Perhaps “${guess}”, but it is unclear` : "It is unclear",
    };
  if (reason === "unexpected" && guess)
    return { tone: "warn", title: "Not expected", detail: `This tablet doesn't take “${guess}”` };
  const [title, detail] = result.continued ? CONTINUED : (REJECTIONS[reason] ?? ["Rejected", reason]);
  const [first, second] = candidates;
  const between = reason === "ambiguous" && second && `It could be ${first.label} or ${second.label}`;
  return { tone: "warn", title, detail: between || detail };
}

// With `waitMs`, the time that is left until it happens.
export function forecastOf({ labels, text, score, wait_ms: waitMs, writing }) {
  if (writing && waitMs !== null)
    return { tone: "guess", title: "Writing", detail: "It is read when you pause", waitMs };
  const title = [...labels, text].filter(Boolean).join(", ");
  if (waitMs === null) return title && { tone: "guess", title, detail: `Best guess so far, ${percent(score)}` };
  if (!title) return { tone: "guess", title: "Nothing yet", detail: "Waiting for more strokes", waitMs };
  return { tone: "guess", title, detail: "About to be sent", waitMs };
}

export const notSent = (detail) => ({ tone: "bad", title: "Not sent", detail });

export const notSure = (detail) => ({ tone: "warn", title: "Not sure", detail });

export const IN_DOUBT = notSure("It may have been sent. Waiting for the daemon…");
