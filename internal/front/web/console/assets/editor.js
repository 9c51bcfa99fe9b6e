// The parts of an editor that need the server, or the other rows: previews, ready-made blocks and conditions.

async function fetchPart(address, selector, options) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(20_000) });
  const page = parsePage(await response.text());
  const part = page.querySelector(selector);
  if (!part) throw new (response.status === 422 ? Refusal : Error)(page.querySelector("h1")?.textContent);
  return part;
}

on("click", "[data-markdown] > button", async (button) => {
  const editor = button.parentElement;
  const [text, preview] = [editor.querySelector("textarea"), editor.querySelector(".preview")];
  const previewing = button.ariaPressed !== "true";
  if (previewing && button.form.querySelector("[type=checkbox][name=markdown]:not(:checked)")) {
    preview.replaceChildren(Object.assign(document.createElement("div"), { className: "prose", textContent: text.value }));
  } else if (previewing) {
    try {
      preview.replaceChildren(await fetchPart(editor.dataset.markdown, "[data-preview]", { method: "POST", body: new URLSearchParams({ text: text.value }) }));
    } catch (error) {
      preview.replaceChildren(Object.assign(document.createElement("p"), { className: "problem", textContent: error instanceof Refusal ? error.message : editor.dataset.failed }));
    }
  }
  button.ariaPressed = String(previewing);
  preview.hidden = !previewing;
});

on("click", "[data-block]", async (button) => {
  const blocks = button.closest("[data-blocks]");
  const query = new URLSearchParams({ block: button.dataset.block, language: button.form.elements.language.value });
  try {
    const row = await fetchPart(`${blocks.dataset.blocks}?${query}`, ".question");
    addRow(button.closest("[data-rows]"), row.outerHTML, row.dataset.row);
    blocks.querySelector(".problem").textContent = "";
  } catch (error) {
    console.warn("The block was not fetched.", error);
    blocks.querySelector(".problem").textContent = blocks.dataset.failed;
  }
});

// A question may depend on a text or a choice above it. A chosen question stays listed, so that the server can say what is wrong.
function offerDeciders(condition) {
  const row = condition.closest("[data-row]");
  const valueOf = (other, name) => other?.querySelector(`[name="${CSS.escape(`${other.dataset.row}.${name}`)}"]`).value ?? "";
  const [select, equals, suggestions] = condition.querySelectorAll("select, input, datalist");
  const siblings = [...row.parentElement.children];
  const chosen = select.value;
  const decider = siblings.find((other) => other.dataset.row === chosen);
  const offered = siblings.filter((other, i) => other === decider || (i < siblings.indexOf(row) && /^(text|choices?)$/.test(valueOf(other, "type"))));
  select.replaceChildren(select.firstElementChild, ...offered.map((other) => new Option(valueOf(other, "label"), other.dataset.row)));
  if (chosen && !decider) select.append(new Option(condition.dataset.gone, chosen));
  select.value = chosen;
  suggestions.replaceChildren(...valueOf(decider, "options").split("\n").map((option) => new Option("", option.trim())));
  equals.setAttribute("list", (suggestions.id = `${equals.id}-options`));
}

for (const type of ["focusin", "click"]) {
  on(type, "[data-rows=questions]", (section, event) => {
    // Changing the options of a list that is being opened would close it.
    if (!event.target.closest(".condition select")) section.querySelectorAll(".condition").forEach(offerDeciders);
  });
}
on("change", "[data-rows=questions]", (section) => section.querySelectorAll(".condition").forEach(offerDeciders));
onPage(() => document.querySelectorAll(".condition").forEach(offerDeciders));

on("input", "[data-colour]", (picker) => (picker.form.elements.colour.value = picker.value));
on("input", "[name=colour]", (typed) => /^#[0-9a-f]{6}$/i.test(typed.value) && (typed.form.querySelector("[data-colour]").value = typed.value));
