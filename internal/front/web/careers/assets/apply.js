// Keeps an application through a dropped connection, a busy server or a reload. The form is sent
// without leaving the page, and a draft, with the key that makes it count once, lives as long as the tab.

const notDrafted = new Set(["consent", "consent_version", "leave_empty"]);

function saveDraft(form) {
  withDrafts((drafts) => drafts.setItem(form.dataset.draft, new URLSearchParams(new FormData(form))));
}

function restoreDraft(form) {
  const saved = withDrafts((drafts) => drafts.getItem(form.dataset.draft));
  if (!saved) return;
  const draft = new URLSearchParams(saved);
  // The questions may have changed since. The form goes on saying which were answered, and carries
  // any answer that no field can hold now, so that the server can say what changed.
  if (draft.has("asked")) for (const asked of form.querySelectorAll("[name=asked]")) asked.remove();
  for (const control of form.querySelectorAll("[name]")) {
    if (notDrafted.has(control.name) || control.name === "asked") continue;
    if (control.matches("[type=checkbox], [type=radio]")) control.checked = draft.getAll(control.name).includes(control.value);
    else control.value = draft.get(control.name) ?? "";
  }
  const taken = new FormData(form);
  for (const [name, value] of draft) {
    const carried = name === "asked" || (name.startsWith("answers.") && value && !taken.getAll(name).includes(value));
    if (carried) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value, className: "carried" }));
  }
  for (const field of form.querySelectorAll("[data-upload]")) {
    const [id, filename] = ["[data-id]", "[data-filename]"].map((part) => field.querySelector(part).value);
    showUpload(field, { id, filename, problem: filename && !id ? field.dataset.lost : "" });
  }
}

// While it is being sent the form takes no changes, since they would not be sent.
function showSending(form, sending, notice) {
  for (const part of form.children) part.inert = sending && !part.matches("[data-sending], .send");
  for (const shown of form.querySelectorAll("[data-sending]")) shown.hidden = shown.dataset.sending !== notice;
  if (!sending) form.removeAttribute("aria-busy");
}

async function sendApplication(form) {
  const body = new URLSearchParams(new FormData(form));
  const response = await fetchPatiently(form.action, { method: "POST", body }, { tries: 20, timeout: 60_000, onBusy: () => showSending(form, true, "busy") });
  if (response.redirected) return location.replace(response.url);
  const answer = parsePage(await response.text()).querySelector("main");
  if (!answer) throw new Error(`status ${response.status}`);
  document.querySelector("main").replaceWith(answer);
  answer.querySelectorAll("[data-draft]").forEach(saveDraft);
  focusProblem();
}

on("input", "[data-draft]", (form, event) => {
  for (const carried of form.querySelectorAll(".carried")) if (carried.name === event.target.name) carried.remove();
  saveDraft(form);
});

on("send", "[data-draft]", async (form, event) => {
  event.preventDefault();
  saveDraft(form);
  showSending(form, true);
  try {
    await sendApplication(form);
  } catch (error) {
    console.warn("The application was not confirmed.", error);
    showSending(form, false, error instanceof Busy ? "still-busy" : "unsent");
  }
});

document.querySelectorAll("[data-draft]").forEach(restoreDraft);
for (const done of document.querySelectorAll("[data-received]")) withDrafts((drafts) => drafts.removeItem(done.dataset.received));
