// The list's filters, its selection and its keys, and small conveniences.

on("change", "[data-filters] [name=posting_id]", (control) => {
  // Stages and answers belong to the posting that was chosen before.
  for (const stale of control.form.querySelectorAll("[name=stage], [name=score_stage], [name=answer], [name=column]")) stale.value = "";
  control.form.requestSubmit();
});

// Empty fields stay out of the address.
on("formdata", "[data-filters]", (_, { formData }) => {
  const filled = [...formData].filter(([, value]) => value.trim() !== "");
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of filled) formData.append(name, value);
});

function showSelection(form, changed) {
  const page = form.querySelector("[data-all]");
  if (!page) return;
  const every = form.querySelector("[name=all]");
  const boxes = [...form.querySelectorAll("[name=id]")];
  if (changed === page || (changed === every && every.checked)) for (const box of boxes) box.checked = changed.checked;
  const count = boxes.filter((box) => box.checked).length;
  page.checked = count === boxes.length;
  page.indeterminate = count > 0 && !page.checked;
  if (every && !page.checked) every.checked = false;
  const label = form.querySelector("[data-count]");
  label.textContent = every?.checked ? label.dataset.every : count ? label.dataset.count.replace("#", count) : label.dataset.none;
}

on("change", "[data-selection] [type=checkbox]", (box) => showSelection(box.form, box));
// A list that is shown again with a refusal has its ticks.
for (const form of document.querySelectorAll("[data-selection]")) showSelection(form, form.querySelector("[name=all]:checked") ?? undefined);

// Enter would press the form's first button, which moves.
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
