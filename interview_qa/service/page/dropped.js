// A file dropped on the service's page. The service keeps nothing, so the labels live only here.

import { call, useTypedToken } from "./api.js";
import { byId } from "./dom.js";
import { attempt } from "./messages.js";
import { queryOf, showReading } from "./reading.js";
import { Review } from "./review.js";
import { open, showSaving } from "./workspace.js";

const MAX_BYTES = 10_000_000;
let review = null;
let latest = 0;
let showOpenReading = () => {};

// A page cannot learn whether a download was saved, so a download does not end the warnings.
const hasLabels = () => review?.nDecided > 0;

function drop(file) {
  if (!file) return;
  useTypedToken();
  attempt(`Reading ${file.name}…`, async () => {
    if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 10 MB. The review command takes any size.`);
    // A copy, since the download needs these very bytes even if the file has changed on disk.
    await read(file.name, await file.arrayBuffer(), {});
  });
}

async function read(name, bytes, options) {
  const turn = ++latest;
  const query = queryOf({ name, ...options });
  const readAgain = (_, chosen) => attempt(`Reading ${name}…`, () => read(name, bytes, chosen));
  let model, file;
  try {
    model = await call("model");
    file = await call(`review?${query}`, bytes);
  } catch (error) {
    if (turn !== latest) return;
    if (error.status === 422) showReading([{ name, reading: error.reading ?? { chosen: options } }], readAgain);
    throw error;
  }
  if (turn !== latest) return;
  // Asked only now, since labels can be given while a file loads.
  if (hasLabels() && !confirm("Your labels are only in this page and in any download. Discard them here?")) {
    return showOpenReading();
  }
  review = new Review([file], model, drawSaving);
  review.hear(file.opinions);
  open(review, (labels) => [`review/export?${query}`, new Blob([JSON.stringify(labels), "\n", bytes])]);
  showOpenReading = () => showReading([file], readAgain);
  showOpenReading();
  drawSaving();
  byId("summary").scrollIntoView();
}

const drawSaving = () => showSaving("Kept only in this page", hasLabels() ? "unsure" : "plain");

export function takeDrops() {
  byId("file").onchange = ({ target }) => {
    drop(target.files[0]);
    target.value = "";
  };
  addEventListener("drop", (event) => drop(event.dataTransfer.files[0]));
  addEventListener("beforeunload", (event) => hasLabels() && event.preventDefault());
}
