// What a dropped file and a sitting share: opening a review, the download, and the word on saving.

import { download } from "./api.js";
import { control } from "./controls.js";
import { Desk } from "./desk.js";
import { byId, write } from "./dom.js";
import { attempt } from "./messages.js";

// `exporting` turns the labels into the address and the body of the request for the download.
export function open(review, exporting) {
  const desk = new Desk(review);
  write("outcome", "");
  byId("download").onclick = ({ detail }) =>
    detail > 1 ||
    attempt("Writing the rows…", async () => {
      const guesses = byId("trust").checked ? review.guesses() : [];
      const name = await download(...exporting({ decisions: review.decisions(), guesses }));
      write("outcome", `Sent ${name} to your browser’s downloads.`);
    });
  control(desk);
  return desk;
}

export function showSaving(text, kind) {
  write("saved", text);
  byId("saved").className = `badge ${kind}`;
}
