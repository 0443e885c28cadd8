/** A homework page: the student's name poses its problems, and their answers leave as one file. */

import { keep, recall } from "./kept.js";
import { chosen, figureOf, record, show, tasks, workOn } from "./tasks.js";

const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form.student"));
const box = /** @type {HTMLInputElement} */ (form?.elements.namedItem("student"));
const handIn = /** @type {HTMLElement} */ (document.querySelector(".hand-in"));

let name = ""; // Whose problems the page shows, or is about to.
let turn = 0;

/** Return the last name that was entered on this device, as it ends the keys of their work. */
export const student = () => keyFor(recall("student") ?? "");

/** @param {string} text */
const keyFor = (text) => ` ${text.normalize("NFKC").toLowerCase()}`;

/** Show the homework of the student whose name is kept, if any. */
export const followStudent = () => pose(recall("student") ?? "");

/**
 * @param {Element | null} part
 * @param {string} text
 */
function say(part, text) {
  /** @type {Element} */ (part?.querySelector("[role=status]")).textContent = text;
}

/** @param {string} next Empty for nobody's. */
async function pose(next) {
  const own = ++turn;
  const same = next === name && document.body.classList.contains("posed");
  name = box.value = next;
  if (same) {
    for (const task of tasks()) show(task, workOn(task, keyFor(name)));
    return;
  }
  document.body.classList.remove("posed");
  say(handIn, "");
  say(form, name && "Setting your problems…");
  if (!name) return;
  await customElements.whenDefined("blr-figure");
  try {
    for (const task of tasks()) {
      const [figure, { keys, written }] = [figureOf(task), task.dataset];
      if (figure && written) {
        figure.state = written;
        const posed = await figure.request({ action: "assigned", student: next, problem: keys });
        if (own !== turn) return;
        task.dataset.posed = posed;
      }
      show(task, workOn(task, keyFor(name)));
      await figure?.results();
      if (own !== turn) return;
    }
    document.body.classList.add("posed");
    say(form, `These are the problems for ${name}.`);
  } catch (error) {
    say(form, `${/** @type {Error} */ (error).message} Press Start to try again.`);
  }
}

async function download() {
  const marked = tasks().filter((task) => !task.matches(".guess"));
  await Promise.all(marked.map((task) => figureOf(task)?.results())); // The last answer typed.
  const answers = marked.map((task) => ({
    keys: task.dataset.keys?.split(" "),
    state: figureOf(task)?.state,
    option: chosen(task),
  }));
  const { format, homework } = handIn.dataset;
  const text = JSON.stringify({ format, homework, student: name, answers }, null, 1);
  const link = document.createElement("a");
  link.href = `data:application/json;charset=utf-8,${encodeURIComponent(text)}`;
  link.download = `${homework}-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}.json`;
  link.click();
  const given = answers.filter(({ state, option }) => option || /(^|&)answer=/.test(state ?? ""));
  say(
    handIn,
    `${link.download} holds answers to ${given.length} of ${answers.length}. Hand it in.`,
  );
}

if (form) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = box.value.trim().replace(/\s+/g, " ");
    keep("student", typed);
    pose(typed);
  };
  /** @type {HTMLElement} */ (handIn.querySelector("button")).onclick = () =>
    download().catch((error) => say(handIn, error.message));
  for (const task of tasks()) {
    task.addEventListener("change", () => {
      if (document.body.classList.contains("posed")) record(task, keyFor(name));
    });
  }
}
