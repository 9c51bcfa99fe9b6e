// Makes a posting's questions follow what is typed: counts, conditions, and the entries of a group.

// normalText is what the server will make of a text, so that both count alike. A test holds them to that.
function normalText(control) {
  const visible = control.value.replace(/\r\n?|[\v\f]/g, "\n")
    .replace(/[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\p{Bidi_Control}\xad\u200b\u2060\ufeff\ufffe\uffff\u115f\u1160\u3164\uffa0]/gu, "");
  const spaced = control.matches("textarea") ? visible : visible.replace(/\p{White_Space}+/gu, " ");
  const isSpace = (character) => /\p{White_Space}/u.test(character);
  const characters = [...spaced];
  if (!/[^\p{White_Space}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800\u{1d159}]/u.test(spaced)) return "";
  while (isSpace(characters.at(-1))) characters.pop();
  return characters.slice(characters.findIndex((character) => !isSpace(character))).join("").normalize("NFC");
}

function showCount(length) {
  const count = [...normalText(length.parentElement.querySelector("input, textarea"))].length;
  const shown = length.querySelector("[data-count]");
  shown.textContent = shown.dataset.count.replace("#", count.toLocaleString("en"));
  shown.className = count > (Number(length.dataset.max) || Infinity) ? "over" : count > 0 && count < Number(length.dataset.min) ? "under" : "";
}

// A hidden question is disabled, so it is not sent as an answer. One depends only on those before it, so one pass settles all.
function followAnswers(form) {
  for (const part of form.querySelectorAll("[data-if]")) {
    const given = [...form.querySelectorAll(`[name="${CSS.escape(part.dataset.if)}"]:enabled`)].filter((control) => !control.matches("[type=radio], [type=checkbox]") || control.checked);
    part.hidden = part.disabled = !given.some((control) => normalText(control) === part.dataset.equals);
    const notice = part.nextElementSibling;
    if (!notice?.matches("[data-unasked]")) continue;
    if (part.hidden) notice.hidden = false;
    else notice.remove();
  }
  form.querySelectorAll(".length").forEach(showCount);
  for (const group of form.querySelectorAll("[data-group]")) {
    group.querySelector("[data-add-entry]").hidden = group.querySelectorAll(".entry").length >= Number(group.dataset.most);
  }
}

function addEntry(group, key = `new${Math.random().toString(36).slice(2)}`) {
  const entry = group.querySelector("template").content.firstElementChild.cloneNode(true);
  entry.querySelector("input").value = key;
  for (const element of entry.querySelectorAll("*")) {
    for (const name of ["name", "id", "for", "aria-describedby", "data-if"]) {
      if (element.hasAttribute(name)) element.setAttribute(name, element.getAttribute(name).replaceAll("[ENTRY]", `[${key}]`));
    }
  }
  for (const unneeded of entry.querySelectorAll("noscript")) unneeded.remove();
  return group.querySelector(".entries").appendChild(entry);
}

on("input", "form", followAnswers);

// What a hidden question holds goes along under another name, so that a form that comes back still has it.
on("formdata", "form", (form, { formData }) => {
  for (const control of form.querySelectorAll("[data-if] [name^='answers.']:disabled")) {
    const given = control.matches("[type=radio], [type=checkbox]") ? control.checked && control.value : control.value;
    if (given) formData.append(`hidden.${control.name}`, given);
  }
});

on("click", "[data-add-entry]", (button) => {
  addEntry(button.closest("[data-group]")).querySelector("input:not([type=hidden]), textarea").focus();
  button.dispatchEvent(new Event("input", { bubbles: true }));
});

on("click", "[data-remove-entry]", (button) => {
  const entry = button.closest(".entry");
  const written = [...entry.querySelectorAll("textarea, input:not([type=hidden], [type=radio], [type=checkbox]), :checked")].some((control) => control.value);
  if (written && !confirm(entry.dataset.removeQuestion)) return;
  const add = button.closest("[data-group]").querySelector("[data-add-entry]");
  entry.remove();
  add.dispatchEvent(new Event("input", { bubbles: true }));
  add.focus();
});

onPage(() => [...document.forms].forEach(followAnswers));
