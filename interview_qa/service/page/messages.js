// Telling the user what is going on, and what went wrong.

import { byId, write } from "./dom.js";

const tasks = new Set();

// A message names an option as Python does, and the page has a list of that name.
export const forPeople = (message) =>
  message.replace(/`(\w)(\w*)`/g, (_, first, rest) => `“${first.toUpperCase()}${rest.replaceAll("_", " ")}”`);

export function showProblem(error) {
  write("problem", error && forPeople(error.message));
  byId("problem").hidden = !error;
}

// Shows `doing` until the work ends, and then its problem, if it has one.
export async function attempt(doing, work) {
  const task = { doing };
  showProblem(null);
  tasks.add(task);
  drawTasks();
  try {
    await work();
  } catch (error) {
    showProblem(error);
  } finally {
    tasks.delete(task);
    drawTasks();
  }
}

function drawTasks() {
  write("busy", [...tasks].at(-1)?.doing);
  byId("busy").hidden = !tasks.size;
}

byId("problem").onclick = () => showProblem(null);
