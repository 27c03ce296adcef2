// Where the page starts. The service and the review command both serve it.

import { call } from "./api.js";
import "./asking.js";
import { byId, number, write } from "./dom.js";
import { takeDrops } from "./dropped.js";
import { attempt } from "./messages.js";
import { sit } from "./sitting.js";

// Or the browser would leave the page, to show the file.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

const isSitting = document.documentElement.dataset.mode === "sitting";
if (!isSitting) takeDrops();
byId("service").hidden = isSitting;

attempt("Loading…", async () => {
  const model = await call("model");
  const size = model.record.support.reduce((sum, count) => sum + count, 0);
  const known = `${model.categories.length} categories, learnt from ${number(size)} ${model.multi_label ? "labels" : "questions"}`;
  write("model", isSitting ? `Starting model: ${known}` : known);
  if (isSitting) await sit(model);
  else if (document.activeElement === document.body) byId("question").focus();
});
