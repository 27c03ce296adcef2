// The review command's files. Changes go to its store at once, and its model's opinions come back.

import { call } from "./api.js";
import { byId, write } from "./dom.js";
import { attempt } from "./messages.js";
import { queryOf, showReading } from "./reading.js";
import { drawRecall } from "./recall.js";
import { Review } from "./review.js";
import { pause, Saver } from "./saving.js";
import { open } from "./workspace.js";

const POLLING_PAUSE = 700;
let model, desk, saver, lesson;
let progress = { learning: true };

export async function sit(given) {
  model = given;
  await load();
  byId("save-model").hidden = false;
  byId("save-model").onclick = ({ detail }) => detail > 1 || attempt("Training on your labels…", saveModel);
  addEventListener("beforeunload", (event) => saver.isIdle || event.preventDefault());
  follow();
}

async function load() {
  const { edition, files } = await call("review/files");
  const saved = await call("review/decisions");
  const opinions = await call("review/opinions");
  if (saved.edition !== edition) return load();
  if (saver && !saver.isIdle) return; // the desk stays while it has changes to tell of
  const own = (saver = new Saver(edition, saved.revision));
  const review = new Review(files, model, (changes) => {
    own.add(changes);
    drawRecall(review, { ...progress, learning: true });
  });
  review.restore(saved.decisions);
  if (opinions.edition === edition) review.hear(opinions);
  desk = open(review, (labels) => ["review/export", JSON.stringify({ ...labels, edition })]);
  drawRecall(review, progress);
  showReading(files, readAgain);
}

function readAgain(place, options) {
  attempt("Reading the file…", async () => {
    await saver.settled();
    try {
      await call(`review/reading?${queryOf(options)}`, JSON.stringify(place));
    } catch (error) {
      showReading(desk.review.files, readAgain);
      throw error;
    }
    await load();
  });
}

async function saveModel() {
  await saver.settled();
  const { path } = await call("review/model", "");
  write("outcome", `Saved the model as ${path}.`);
}

async function follow() {
  for (;;) {
    try {
      await catchUp();
    } catch (error) {
      progress = { problem: error.message };
    }
    drawRecall(desk.review, progress);
    await pause(POLLING_PAUSE);
  }
}

async function catchUp() {
  progress = await call("review/progress");
  if (progress.edition !== saver.edition) return saver.isIdle && load();
  if (progress.revision !== saver.revision && saver.isIdle) await takeOthersChanges();
  if (progress.lesson !== lesson) {
    const opinions = await call("review/opinions");
    if (opinions.edition === saver.edition) desk.hear(opinions);
    lesson = progress.lesson;
  }
}

// Such as those made in another tab.
async function takeOthersChanges() {
  const before = saver.nChanges;
  const { edition, revision, decisions } = await call("review/decisions");
  if (edition !== saver.edition || saver.nChanges !== before) return;
  saver.revision = revision;
  desk.restore(decisions);
}
