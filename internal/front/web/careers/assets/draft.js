// Keeps a draft of the application. It lives as long as the tab, unless the applicant chooses to
// keep it on the device, which may be shared.

const notDrafted = new Set(["consent", "consent_version", "periods", "talent_pool", "leave_empty", "language", "asked", "asked_if"]);
const hours = 3_600_000;
const draftLife = 30 * 24 * hours;
const uploadLife = 23 * hours; // the server keeps a file for 24
const keptName = (postingID) => `jiwon-draft:${postingID}`;
const savedAt = (draft) => Number(draft.get("saved_at"));

// held is all that a form holds, also behind a condition that hides it for now.
function held(form) {
  const hidden = [...form.querySelectorAll("[disabled]")];
  for (const part of hidden) part.disabled = false;
  const all = new FormData(form);
  for (const part of hidden) part.disabled = true;
  return all;
}

function saveDraft(form) {
  const draft = new URLSearchParams([...held(form), ["saved_at", Date.now()]]);
  const keep = form.querySelector("[data-keep]").checked;
  const name = keptName(form.dataset.draft);
  withDrafts((drafts) => drafts.setItem(form.dataset.draft, draft));
  const kept = keep && withDrafts((drafts) => drafts.setItem(name, draft) ?? true, "localStorage");
  form.querySelector("[data-not-kept]").hidden = !keep || Boolean(kept);
}

function forgetDraft(postingID) {
  withDrafts((drafts) => drafts.removeItem(postingID));
  withDrafts((drafts) => drafts.removeItem(keptName(postingID)), "localStorage");
}

function forgetReceived() {
  for (const done of document.querySelectorAll("[data-received]")) forgetDraft(done.dataset.received);
}

function draftsOf(postingID) {
  const inTab = new URLSearchParams(withDrafts((drafts) => drafts.getItem(postingID)) ?? "");
  const kept = new URLSearchParams(withDrafts((drafts) => drafts.getItem(keptName(postingID)), "localStorage") ?? "");
  return { kept, draft: savedAt(kept) > savedAt(inTab) ? kept : inTab };
}

// showUnsentDraft lists what was written, on the page of a posting that no longer has a form.
function showUnsentDraft(section) {
  const { draft } = draftsOf(section.dataset.unsentDraft);
  const labels = new Map(["name", "email", "phone"].map((name) => [name, section.dataset[name]]));
  for (const asked of draft.getAll("asked")) {
    const [id, type, ...label] = asked.split(":");
    labels.set(`answers.${id}${type === "file" ? "_filename" : ""}`, label.join(":"));
  }
  for (const name of new Set(draft.keys())) {
    const label = labels.get(name.replace(/\[.+]/, "")); // without an entry's key
    const answer = draft.getAll(name).filter(Boolean).join(", ");
    if (!label || !answer) continue;
    section.querySelector("dl").append(element("dt", "", label), element("dd", "prose", answer));
    section.hidden = false;
  }
}

function restoreDraft(form) {
  const { draft, kept } = draftsOf(form.dataset.draft);
  if (!draft.has("key")) return;
  form.querySelector("[data-keep]").checked = kept.has("key");
  if (draft === kept) {
    const notice = form.querySelector("[data-resumed]");
    const when = new Date(savedAt(draft)).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    notice.firstElementChild.textContent = notice.dataset.resumed.replace("#", when);
    notice.hidden = false;
  }
  fillIn(form, draft);
}

function fillIn(form, draft) {
  for (const group of form.querySelectorAll("[data-group]")) {
    const keys = draft.getAll(`${group.dataset.group}[]`);
    if (keys.length > 0) group.querySelector(".entries").replaceChildren();
    for (const key of keys) addEntry(group, key);
  }
  if (!draft.get("channel")) draft.set("channel", form.elements.channel.value);
  for (const control of form.querySelectorAll("[name]")) {
    if (notDrafted.has(control.name) || control.name.endsWith("[]")) continue;
    if (control.matches("[type=checkbox], [type=radio]")) control.checked = draft.getAll(control.name).includes(control.value) || (control.value === "" && !draft.has(control.name));
    else control.value = draft.get(control.name) ?? "";
  }
  // The questions may have changed since. The form goes on saying which were answered, and carries
  // any answer that no field can hold now, so that the server can say what changed.
  if (draft.has("asked")) for (const asked of form.querySelectorAll("[name=asked], [name=asked_if]")) asked.remove();
  followAnswers(form);
  const taken = held(form);
  for (const [name, value] of draft) {
    const carried = name.startsWith("asked") || (name.startsWith("answers.") && value && !taken.getAll(name).includes(value));
    if (!carried) continue;
    // It is hidden and shown with its question.
    const place = form.querySelector(`[name="${CSS.escape(name)}"]`)?.closest("[data-if]") ?? form;
    place.append(Object.assign(document.createElement("input"), { type: "hidden", name, value, className: "carried" }));
  }
  for (const field of form.querySelectorAll("[data-upload]")) {
    const [id, at, filename] = ["[data-id]", "[data-at]", "[data-filename]"].map((part) => field.querySelector(part).value);
    if (at && Date.now() - at > uploadLife) showUpload(field, { at, filename, problem: field.dataset.expired });
    else showUpload(field, { id, at, filename, problem: filename && !id ? field.dataset.lost : "" });
  }
}

on("input", "[data-draft]", (form, event) => {
  for (const carried of form.querySelectorAll(".carried")) if (carried.name === event.target.name) carried.remove();
  if (event.target.matches("[data-keep]:not(:checked)")) forgetDraft(form.dataset.draft);
  saveDraft(form);
});

on("click", "[data-discard]", (button) => {
  if (!confirm(button.dataset.discard)) return;
  forgetDraft(button.form.dataset.draft);
  button.form.reset(); // or the browser would fill it in again
  location.reload();
});

on("click", "[data-unsent-draft] button", (button) => {
  if (!confirm(button.dataset.question)) return;
  const section = button.closest("[data-unsent-draft]");
  forgetDraft(section.dataset.unsentDraft);
  section.remove();
});

withDrafts((drafts) => {
  for (const name of Object.keys(drafts).filter((name) => name.startsWith(keptName("")))) {
    if (Date.now() - savedAt(new URLSearchParams(drafts.getItem(name))) > draftLife) drafts.removeItem(name);
  }
}, "localStorage");
forgetReceived();
document.querySelectorAll("[data-unsent-draft]").forEach(showUnsentDraft);
document.querySelectorAll("[data-draft]").forEach(restoreDraft);
