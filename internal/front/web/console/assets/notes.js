// Keeps an unsaved note until the tab closes, and shows a reminder of it on other pages.

const notePrefix = "note:";

function unsavedNotes() {
  const kept = withDrafts((drafts) => Object.entries(drafts)) ?? [];
  return new Map(kept.filter(([key]) => key.startsWith(notePrefix)).map(([key, note]) => [key.slice(notePrefix.length), JSON.parse(note)]));
}

// With a text, it forgets the note only if nothing has been typed since.
function forgetNote(id, text) {
  if (text === undefined || unsavedNotes().get(id)?.text === text) withDrafts((drafts) => drafts.removeItem(notePrefix + id));
}

function showNotes() {
  const form = document.querySelector("[data-note]");
  const banner = document.querySelector("[data-unsaved]");
  for (const [id, note] of unsavedNotes()) {
    if (id !== form?.dataset.note) {
      const item = banner?.querySelector("template").content.firstElementChild.cloneNode(true);
      if (!item) continue;
      item.dataset.of = id;
      Object.assign(item.querySelector("a"), { href: note.address, textContent: note.name });
      banner.firstElementChild.append(item);
    } else if (note.text.trim() === [...document.querySelectorAll(".note .prose")].at(-1)?.textContent) {
      forgetNote(id); // it was saved, and only the answer was lost
    } else {
      form.elements.text.value = note.text;
    }
  }
}

on("input", "[data-note]", (form) => {
  const note = { text: form.elements.text.value, name: form.dataset.name, address: location.pathname + location.search };
  if (note.text.trim()) withDrafts((drafts) => drafts.setItem(notePrefix + form.dataset.note, JSON.stringify(note)));
  else forgetNote(form.dataset.note);
});

on("click", "[data-unsaved] button", (button) => {
  forgetNote(button.parentElement.dataset.of);
  button.parentElement.remove();
});

on("send", "[data-sign-out]", (form, event) => {
  if (unsavedNotes().size + unsentReviews().length > 0 && !confirm(form.dataset.signOut)) {
    event.preventDefault();
    form.removeAttribute("aria-busy");
  } else {
    for (const id of unsavedNotes().keys()) forgetNote(id);
    for (const key of unsentReviews()) withReviews((reviews) => reviews.removeItem(key));
  }
});

onPage(showNotes);
