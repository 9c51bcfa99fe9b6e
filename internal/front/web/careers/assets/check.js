// Shows an application as it will be sent, to be read through first.

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function answerOf(field) {
  if (field.matches("[data-upload]")) return field.querySelector("[data-id]").value || uploads.has(field) ? field.querySelector("[data-filename]").value : "";
  const given = [...field.querySelectorAll("textarea, input:not([type=radio], [type=checkbox]), :checked")];
  return given.map(normalText).filter(Boolean).join(", ");
}

// listAnswers returns a term and a description for each field that is shown directly in a form or an entry.
function listAnswers(scope, words) {
  const fields = [...scope.querySelectorAll(".field")].filter((field) => field.parentElement.closest("form, .entry") === scope && !field.closest("[hidden]"));
  return fields.flatMap((field) => {
    const label = field.querySelector(":scope > :is(label[for], legend)");
    if (!label) return [];
    const term = element("dt", "", label.firstChild.textContent);
    const entries = [...field.querySelectorAll(".entry")].filter((entry) => [...entry.querySelectorAll(".field:not([hidden] *)")].some(answerOf));
    if (entries.length > 0) return [term, element("dd", "entries", ...entries.map((entry) => element("dl", "parts", ...listAnswers(entry, words))))];
    const answer = field.matches("[data-group]") ? "" : answerOf(field);
    if (!answer) return [term, label.querySelector(".required") ? element("dd", "problem", words.missing) : element("dd", "muted", words.none)];
    const length = field.querySelector(".length:has(.over, .under)");
    return [term, element("dd", "prose", answer, ...(length ? [element("p", "problem", [...length.children].map((part) => part.textContent).join(" · "))] : []))];
  });
}

on("click", "[data-check]", (button) => {
  const dialog = button.form.querySelector("dialog");
  if (button.form.hasAttribute("aria-busy")) return;
  dialog.querySelector("dl").replaceChildren(...listAnswers(button.form, dialog.dataset));
  dialog.showModal();
  ignoreTaps();
});

on("click", "dialog [data-close]", (button) => {
  button.closest("dialog").close();
  ignoreTaps();
});
