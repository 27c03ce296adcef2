// Trying one question. What is shown is always about the text that is in the box.

import { call } from "./api.js";
import { badge, byId, fill, hint, percent, write } from "./dom.js";
import { showProblem } from "./messages.js";

const REASONS = {
  no_words: "There are no words to go on.",
  too_long: "The question is too long.",
  unfamiliar: "This is unlike the questions that the model knows.",
  uncertain: "The model is not sure.",
};
const TYPING_PAUSE = 250;
let latest = 0;

// Handlers may act on the world, so half-typed questions are only explained.
async function ask({ routed }) {
  const turn = ++latest;
  const question = byId("question").value;
  byId("answer").hidden = true;
  byId("asking").hidden = !question.trim();
  if (!routed) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
  if (turn !== latest || !question.trim()) return;
  try {
    const body = JSON.stringify({ questions: [question] });
    const { explanations } = await call("explain", body);
    const { replies } = routed ? await call("route", body) : { replies: [] };
    if (turn !== latest) return;
    drawPrediction(explanations[0]);
    drawReply(replies[0]);
    byId("answer").hidden = false;
    showProblem(null);
  } catch (error) {
    if (turn === latest) showProblem(error);
  }
  if (turn === latest) byId("asking").hidden = true;
}

function drawPrediction(explanation) {
  const { predicted_category: best, confidence, abstain_reason: reason, runner_up, words } = explanation;
  const several = explanation.predicted_categories;
  const guess = best === null ? "" : ` Best guess: ${best}, ${percent(confidence)}.`;
  const rival = several || !runner_up ? "" : `, ahead of ${runner_up}`;
  fill(byId("category"), reason ? [badge("no answer", "unsure")] : (several ?? [best]).map((name) => badge(name)));
  write("confidence", reason ? REASONS[reason] + guess : `${percent(confidence)} confident${rival}`);

  const leads = Object.entries(words).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).slice(0, 8);
  const side = (name, kind, sign) => {
    const chips = leads.filter(([, lead]) => lead * sign > 0).map(([word]) => badge(word, kind));
    return chips.length ? [hint(name), ...chips] : [];
  };
  fill(byId("words"), [...side("For", "good", 1), ...side("Against", "bad", -1)]);
}

function drawReply(record) {
  byId("route").hidden = Boolean(record);
  write("reply", record?.error ? `The handler failed. ${record.error}` : record?.text);
}

byId("question").addEventListener("input", () => ask({ routed: false }));
byId("route").addEventListener("click", () => ask({ routed: true }));
byId("question").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  ask({ routed: true });
});
