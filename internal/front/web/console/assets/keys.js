// Keyboard shortcuts. An element names its key in data-key, by its physical code, so that the
// shortcuts also work while the keyboard types Hangul. Keys pressed while a page is on its way
// wait for it, and then act on it in order.

const typing = "input:not([type=checkbox], [type=radio]), textarea, select";
const waitingKeys = [];
const timeToRead = 1500; // ms after a refused change of stage, in which a second press was meant for the old page

// pressShortcut presses a shortcut, and reports whether the page has it.
function pressShortcut(code) {
  const target = document.querySelector(`[data-key="${code}"]`);
  if (target?.name === "stage" && target.value === refused.stage && performance.now() - refused.at < timeToRead) return false;
  if (target?.matches(typing)) target.focus();
  else target?.click();
  return Boolean(target) && !target.dataset.end;
}

// placeOf returns a key's code, with the number pad's digits and any keyboard's slash mapped to the usual keys.
function placeOf({ code, key }) {
  if (key === "/") return "Slash";
  return code.startsWith("Numpad") && /^\d$/.test(key) ? `Digit${key}` : code;
}

on("click", "[data-end]", (link) => {
  document.querySelector(".toast")?.remove();
  document.body.append(Object.assign(document.createElement("p"), { className: "toast", role: "status", textContent: link.dataset.end }));
});

// press does what a key does on the page as it is now, and reports whether it did anything. Typing
// is left to the browser, unless the key had to wait.
function press(event, waited) {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  const code = placeOf(event);
  const field = document.activeElement.closest(typing);
  if (key === "Escape") {
    document.querySelector(".menu[open]")?.removeAttribute("open");
    field?.blur();
    return true;
  }
  if (ctrlKey || metaKey) {
    if (field?.matches("textarea")) field.form.requestSubmit();
    return Boolean(field?.matches("textarea"));
  }
  if (!field) return (!shiftKey || key === "/") && (pressShortcut(code) || pressInList(code) || pressInReview(code));
  if (!waited) return false;
  const erased = key === "Backspace" ? 1 : 0;
  field.setRangeText({ Enter: "\n", Backspace: "" }[key] ?? key, Math.max(0, field.selectionStart - erased), field.selectionEnd, "end");
  return field.dispatchEvent(new Event("input", { bubbles: true }));
}

function pressWaitingKeys() {
  while (pagesLoading === 0 && waitingKeys.length > 0) {
    // After a key that does nothing, such as J at the end of the list, the rest were meant for another applicant.
    if (!press(waitingKeys.shift(), true)) waitingKeys.length = 0;
  }
}

document.addEventListener("keydown", (event) => {
  const ours = event.ctrlKey || event.metaKey ? event.key === "Enter" : event.key.length <= 1 || ["Enter", "Backspace", "Escape"].includes(event.key);
  const inField = event.target.matches(typing);
  if (!ours || event.isComposing || event.altKey || (event.repeat && !inField)) return;
  if (waitingKeys.length > 0 || (pagesLoading > 0 && (!inField || event.key === "Escape"))) {
    event.preventDefault();
    waitingKeys.push(event);
  } else if (press(event, false) && event.key !== "Escape") {
    event.preventDefault();
  }
});
