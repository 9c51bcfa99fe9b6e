// Keeps who is ticked while a list is sorted and paged. A selection is some ids, or all who match except some.

let selection = {};

function newSelection(form) {
  const ticked = [...form.querySelectorAll("tbody [name=id]:checked")];
  return { list: form.dataset.selection, all: Boolean(form.elements.all?.checked), asOf: form.elements.as_of.value, ticked: new Map(ticked.map(entryOf)), except: new Set() };
}

// entryOf is what a tick stands for once its row is on another page.
function entryOf(box) {
  return [box.value, { stage: box.form.elements[`seen.${box.value}`].value, posting: box.dataset.posting }];
}

function tick(box, checked) {
  if (selection.all && checked) selection.except.delete(box.value);
  else if (selection.all) selection.except.add(box.value);
  else if (checked) selection.ticked.set(...entryOf(box));
  else selection.ticked.delete(box.value);
}

// offPage returns the fields that send the part of the selection that has no row here.
function offPage(boxes) {
  const field = (name, value) => Object.assign(document.createElement("input"), { type: "checkbox", checked: true, name, value });
  if (selection.all) return [...selection.except].map((id) => field("except", id));
  const absent = [...selection.ticked].filter(([id]) => !boxes.some((box) => box.value === id));
  return absent.flatMap(([id, { stage }]) => [field("id", id), field(`seen.${id}`, stage)]);
}

function showSelection(form) {
  const boxes = [...form.querySelectorAll("tbody [name=id]")];
  for (const box of boxes) box.checked = selection.all ? !selection.except.has(box.value) : selection.ticked.has(box.value);
  for (const [id, { stage }] of selection.ticked) {
    if (boxes.some((box) => box.value === id)) form.querySelector(`tbody [name="seen.${id}"]`).value = stage; // as it was when they were ticked
  }
  form.querySelector("[data-elsewhere]").replaceChildren(...offPage(boxes));
  if (form.elements.all) form.elements.all.checked = selection.all;
  form.elements.as_of.value = selection.asOf;

  const page = form.querySelector("[data-all]");
  page.checked = boxes.every((box) => box.checked);
  page.indeterminate = !page.checked && boxes.some((box) => box.checked);
  const count = selection.all ? Number(form.dataset.size) - selection.except.size : selection.ticked.size;
  const label = form.querySelector("[data-count]");
  label.textContent = count ? label.dataset.count.replace("#", count.toLocaleString("en")) : label.dataset.none;

  // Only a deletion takes applicants of several postings.
  const mixed = [...selection.ticked.values()].some(({ posting }) => posting !== form.dataset.posting);
  for (const button of form.querySelectorAll("button[formaction]")) button.disabled = mixed;
}

on("change", "[data-selection] [type=checkbox]", (box) => {
  if (box.name === "all" || (box.matches("[data-all]") && selection.all && !box.checked)) {
    Object.assign(selection, { all: box.checked, ticked: new Map(), except: new Set() });
  } else {
    for (const row of box.matches("[data-all]") ? box.form.querySelectorAll("tbody [name=id]") : [box]) tick(row, box.checked);
  }
  showSelection(box.form);
});

onPage(() => {
  const form = document.querySelector("[data-selection]:has([data-all])");
  if (!form) return;
  const fresh = newSelection(form);
  if (selection.list !== fresh.list || (selection.all && !form.elements.all)) selection = fresh;
  if (!selection.all) selection.asOf = fresh.asOf;
  showSelection(form);
});

on("change", "[data-tick-group]", (all) => {
  for (const box of all.closest("fieldset").querySelectorAll("[name]")) box.checked = all.checked;
});
