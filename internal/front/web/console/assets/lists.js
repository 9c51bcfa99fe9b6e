// The list's filters and its keys, and small conveniences.

on("change", "[data-filters] [name=posting_id]", (control) => {
  // Stages, answers and staff fields belong to the posting that was chosen before.
  for (const stale of control.form.querySelectorAll("[name=stage], [name=score_stage], [name=answer], [name=column], [name=where], [name^='if.'], [name=sort][value*='field:']")) stale.value = "";
  control.form.requestSubmit();
});

// Empty fields stay out of the address.
on("formdata", "[data-filters]", (_, { formData }) => {
  const filled = [...formData].filter(([, value]) => value.trim() !== "");
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of filled) formData.append(name, value);
});

// Enter would press the form's first button, which moves the selected applicants.
on("keydown", "[data-selection] input", (field, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (field.name === "tags") field.form.querySelector("[data-tag]").click();
});

// pressInList goes down and up the rows with J and K, and ticks one with X. It reports whether the key was one of these.
function pressInList(code) {
  const rows = [...document.querySelectorAll(".people tbody")];
  const at = rows.indexOf(document.activeElement.closest("tbody"));
  const target = { KeyJ: rows[at + 1], KeyK: rows[at - 1], KeyX: rows[at] }[code];
  if (code === "KeyX") target?.querySelector("[name=id]")?.click();
  else target?.querySelector(".who a").focus();
  return Boolean(target);
}

on("click", "[data-copy]", async (button) => {
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = button.dataset.copied;
});

on("click", "body", (_, event) => {
  if (!event.target.closest(".menu")) document.querySelector(".menu[open]")?.removeAttribute("open");
});

// Hides the rows whose words do not have what is typed.
on("input", "[data-narrows]", (box) => {
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll(" ", "");
  for (const row of document.querySelectorAll(box.dataset.narrows)) row.hidden = !fold(row.dataset.words).includes(fold(box.value));
});
