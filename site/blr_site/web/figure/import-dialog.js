/** The import preview as a dialog. Python draws it, and the figure behind it stays as it is. */

import morphdom from "morphdom";

/**
 * @typedef {{html: string, state: string, ready: boolean, offer: "now" | "later" | "never"}} Draft
 * @typedef {(request: {state: string, change?: object}) => Promise<Draft>} Redraft
 */

/**
 * Let the user say how a file is read, until they have used it or given up.
 * @param {HTMLElement} stage
 * @param {Draft} draft
 * @param {Redraft} redraft
 * @param {(state: string) => Promise<unknown>} use
 */
export function showImport(stage, draft, redraft, use) {
  const dialog = Object.assign(document.createElement("dialog"), {
    className: "import",
    innerHTML: draft.html,
  });
  dialog.setAttribute("aria-labelledby", "import-title");
  /** @type {Promise<unknown>} */
  let latest = Promise.resolve();

  /** @param {() => Promise<unknown>} step */
  const inTurn = (step) => {
    latest = latest.then(async () => {
      dialog.ariaBusy = "true";
      await step().catch((error) => {
        dialog.querySelector("#import-problem")?.replaceChildren(error.message);
      });
      dialog.ariaBusy = "false";
    });
  };
  /** @param {object} change */
  const revise = (change) =>
    inTurn(async () => {
      draft = await redraft({ state: draft.state, change });
      morphdom(dialog, `<dialog>${draft.html}</dialog>`, { childrenOnly: true });
      // The answer that was pressed has gone, with its question.
      if (!dialog.matches(":focus-within")) focus(dialog);
    });

  dialog.addEventListener("change", ({ target }) => {
    const { dataset, type, checked, value } = /** @type {HTMLInputElement} */ (target);
    revise({ ...dataset, value: type === "checkbox" ? checked : value });
  });
  dialog.addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button?.dataset.json) revise({ ...button.dataset });
    else if (button?.id === "import-cancel") dialog.close();
    else if (button?.id === "import-accept") {
      inTurn(async () => {
        if (!draft.ready || !dialog.open) return;
        await use(draft.state);
        dialog.close();
      });
    }
  });
  dialog.addEventListener("close", () => dialog.remove());
  stage.after(dialog);
  dialog.showModal();
}

/** @param {HTMLElement} dialog */
function focus(dialog) {
  /** @type {HTMLElement | null} */ (dialog.querySelector("#import-accept"))?.focus();
}
