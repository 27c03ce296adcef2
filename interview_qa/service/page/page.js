// Trying one question.

import { byId, call, element, percent, showProblem } from "./api.js";
import { addCategories } from "./review.js";

const REASONS = {
  no_words: "There are no words to go on.",
  too_long: "The question is too long.",
  unfamiliar: "This is unlike the questions that the model knows.",
  uncertain: "The model is not sure.",
};
let latest = 0;

async function loadModel() {
  const { categories, record } = await call("model");
  const size = record.support.reduce((sum, count) => sum + count);
  byId("model").textContent =
    `${categories.length} categories, learnt from ${size.toLocaleString()} questions`;
  addCategories(categories);
}

// Handlers may act on the world, so half-typed questions are only explained.
async function ask(turn, routed) {
  const question = byId("question").value;
  if (turn !== latest) return;
  if (!question.trim()) return void (byId("answer").hidden = true);
  const body = JSON.stringify({ questions: [question] });
  const { explanations } = await call("explain", body);
  const { replies } = routed ? await call("route", body) : { replies: [{ text: "Press Enter for the handler's reply." }] };
  if (turn === latest) show(explanations[0], replies[0]);
}

function show({ predicted_category: category, confidence, abstain_reason: reason, runner_up, words }, reply) {
  byId("category").textContent = reason ? "no answer" : category;
  byId("category").classList.toggle("unsure", Boolean(reason));
  const guess = category === null ? "" : ` Best guess: ${category}, ${percent(confidence)}.`;
  byId("confidence").textContent = reason
    ? REASONS[reason] + guess
    : `${percent(confidence)} confident, ahead of ${runner_up}`;

  const leads = Object.entries(words).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)).slice(0, 8);
  const side = (name, className, sign) => {
    const chips = leads.filter(([, lead]) => lead * sign > 0).map(([word]) => element("span", className, word));
    return chips.length ? [element("span", "hint", name), ...chips] : [];
  };
  byId("words").replaceChildren(...side("For", "word for", 1), ...side("Against", "word against", -1));
  byId("reply").textContent = reply.error ? `The handler failed. ${reply.error}` : reply.text;
  byId("answer").hidden = false;
}

byId("question").addEventListener("input", () => {
  const turn = ++latest;
  setTimeout(() => ask(turn, false).catch(showProblem), 250);
});
byId("question").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  ask(++latest, true).catch(showProblem);
});
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  loadModel().catch(showProblem);
});
loadModel().catch(showProblem);
