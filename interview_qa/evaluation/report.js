const panel = document.getElementById("mistakes");
const chosen = (event) => event.target.closest("[data-true], [data-predicted]")?.dataset;

function show({ true: truth, predicted }) {
  let count = 0;
  for (const item of panel.querySelectorAll("li")) {
    const { is, takenFor } = item.dataset;
    item.hidden = (truth ?? is) !== is || (predicted ?? takenFor) !== takenFor;
    count += !item.hidden;
  }
  panel.querySelector("h2").textContent =
    predicted === undefined ? `Missed in ${truth}` : `${truth ?? "Wrongly"} taken for ${predicted}`;
  panel.querySelector("#count").textContent = count === 1 ? "1 question." : `${count} questions.`;
  panel.hidden = false;
  panel.scrollTop = 0;
}

addEventListener("click", (event) => {
  if (chosen(event)) show(chosen(event));
  else if (!panel.contains(event.target) || event.target.matches("button")) panel.hidden = true;
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") panel.hidden = true;
  if (event.key === "Enter" && chosen(event)) show(chosen(event));
});

// Light up the names of the cell under the pointer.
document.getElementById("matrix").addEventListener("mouseover", (event) => {
  const { true: truth, predicted = truth } = chosen(event) ?? {};
  for (const label of event.currentTarget.querySelectorAll(".row, .column")) {
    const name = label.dataset.true ?? label.dataset.predicted;
    label.classList.toggle("lit", name === (label.matches(".row") ? truth : predicted));
  }
});
