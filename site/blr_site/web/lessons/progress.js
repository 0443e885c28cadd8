/** Brings a page into line with what is kept, marks the list of lessons, and clears it all. */

import { followStudent, student } from "./homework.js";
import { forget, keptKeys, onOutsideChange, recall } from "./kept.js";
import { record, show, tasks, workOn } from "./tasks.js";

const homework = document.querySelector(".student");
const part = (/** @type {string} */ name) =>
  /** @type {HTMLElement} */ (document.querySelector(`.progress ${name}`));

/** Take charge of the tasks and marks that are in the page now. */
export function followProgress() {
  part(".clear").onclick = clearAll;
  for (const task of homework ? [] : tasks()) {
    task.addEventListener("change", () => record(task, ""));
  }
  restore();
}

function restore() {
  if (recall("") === undefined) {
    part("[role=status]").textContent =
      "This browser keeps nothing, so answers last until you leave the page.";
    part(".clear").hidden = true;
    return;
  }
  if (homework) followStudent();
  else for (const task of tasks()) show(task, workOn(task, ""));
  for (const tally of document.querySelectorAll(".tally")) count(tally);
}

/** @param {Element} tally It holds a mark for each exercise of one lesson. */
function count(tally) {
  const marks = [...tally.querySelectorAll("i")];
  const whose = tally.closest(".sheets") ? student() : "";
  const done = marks.filter((mark) => {
    const work = workOn(mark, whose);
    const right = work?.right || mark.dataset.right?.split(" ").includes(work?.option ?? "none");
    return mark.classList.toggle("done", Boolean(right));
  });
  const text = done.length === marks.length ? "Done" : `${done.length} of ${marks.length} right`;
  /** @type {Element} */ (tally.querySelector("span")).textContent = done.length ? text : "";
}

function clearAll() {
  const [clear, undo, status] = [".clear", ".undo", "[role=status]"].map(part);
  const hadWork = keptKeys().length > 0;
  const putBack = forget();
  restore();
  status.textContent = "Every answer on this device is cleared.";
  if (!hadWork) return;
  undo.hidden = false;
  undo.onclick = () => {
    putBack();
    restore();
    status.textContent = "Your answers are back.";
    undo.hidden = true;
    clear.focus();
  };
}

onOutsideChange(restore);
