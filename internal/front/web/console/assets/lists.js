// Filters that apply at once, the selection of applicants, and small conveniences.

on("change", "[data-filters] :is(select, [type=checkbox])", (control) => {
  if (control.name === "posting_id") {
    // Stages and answers belong to the posting that was chosen before.
    for (const stale of control.form.querySelectorAll("[name=stage], [name=answer]")) stale.value = "";
  }
  control.form.requestSubmit();
});

on("change", "[data-selection] [type=checkbox]", (box) => {
  const all = box.form.querySelector("[data-all]");
  const boxes = [...box.form.querySelectorAll("[name=id]")];
  if (box === all) for (const other of boxes) other.checked = all.checked;
  const count = boxes.filter((other) => other.checked).length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && !all.checked;
  const label = box.form.querySelector("[data-count]");
  label.textContent = count ? label.dataset.count.replace("#", count) : label.dataset.none;
});

on("click", "[data-copy]", async (button) => {
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = button.dataset.copied;
});

on("click", "body", (_, event) => {
  if (!event.target.closest(".menu")) document.querySelector(".menu[open]")?.removeAttribute("open");
});
