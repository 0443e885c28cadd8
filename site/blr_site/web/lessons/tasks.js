/** A page's questions and exercises, which remember what the reader did with them. */

import { keep, recall } from "./kept.js";

/** @typedef {import("../figure/element.js").BlrFigure} BlrFigure */

/**
 * What is kept of a task: the option chosen, or an exercise's state and whether it was ever right.
 * @typedef {{option?: string, state?: string, right?: boolean}} Work
 */

export const tasks = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".task")]);

/** @param {HTMLElement} task */
export const figureOf = (task) =>
  /** @type {BlrFigure | null} */ (task.querySelector("blr-figure"));

/**
 * A task goes by several keys, of which an edit to the lesson leaves at least one as it was.
 * @param {HTMLElement} task Or its mark in the list of lessons.
 * @param {string} student Whose homework it is; empty in a lesson.
 */
const keysOf = (task, student) => (task.dataset.keys ?? "").split(" ").map((key) => key + student);

/**
 * @param {HTMLElement} task
 * @param {string} student
 * @returns {Work | null | undefined}
 */
export function workOn(task, student) {
  const found = keysOf(task, student).map(recall);
  return found.find(Boolean) ?? found[0];
}

/**
 * Keep a task's work after a change. An exercise that stands as it was posed leaves no trace.
 * @param {HTMLElement} task
 * @param {string} student
 */
export function record(task, student) {
  const [figure, before] = [figureOf(task), workOn(task, student)];
  if (figure && !before && figure.state === task.dataset.posed) return;
  const right = before?.right || Boolean(figure?.shadowRoot?.querySelector(".verdict.right"));
  const work = figure ? { state: figure.state, right } : { option: chosen(task) };
  for (const key of keysOf(task, student)) keep(key, work);
}

/** @param {HTMLElement} task */
export const chosen = (task) => [...task.querySelectorAll("input")].find((o) => o.checked)?.value;

/**
 * Show a task with this work on it, or as it was posed.
 * @param {HTMLElement} task
 * @param {Work | null | undefined} work
 */
export function show(task, work) {
  for (const option of task.querySelectorAll("input")) {
    option.checked = option.value === work?.option;
  }
  const [figure, state] = [figureOf(task), work?.state ?? task.dataset.posed];
  if (!figure || state === undefined) return;
  task.classList.toggle("resumed", Boolean(work));
  if (state !== (figure.state ?? figure.getAttribute("state"))) figure.state = state;
}
