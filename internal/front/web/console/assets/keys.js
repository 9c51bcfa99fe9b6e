// Keyboard shortcuts. An element names its key in data-key, by the key's place, so that the
// shortcuts also work while the keyboard types Hangul. Keys pressed while a page is on its way
// wait for it, and then act on it in order.

const typing = "input:not([type=checkbox], [type=radio]), textarea, select";
const waitingKeys = [];

// pressShortcut reports whether the page has that shortcut.
function pressShortcut(code) {
  const target = document.querySelector(`[data-key="${code}"]`);
  if (target?.matches(typing)) target.focus();
  else target?.click();
  return Boolean(target);
}

function pressWaitingKeys() {
  while (pagesLoading === 0 && waitingKeys.length > 0) {
    const { code, key, shiftKey } = waitingKeys.shift();
    const field = document.activeElement;
    if (field.matches("textarea") && key.length === 1) {
      field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (!shiftKey && !pressShortcut(code)) {
      waitingKeys.length = 0; // such as J at the end of the list: the rest were meant for someone else
    }
  }
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") {
    waitingKeys.length = 0;
    document.querySelector(".menu[open]")?.removeAttribute("open");
    event.target.closest(typing)?.blur();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  } else if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches(typing)) {
    // not a shortcut
  } else if (pagesLoading > 0 && event.key.length <= 1) {
    event.preventDefault();
    waitingKeys.push(event);
  } else if (!event.shiftKey && pressShortcut(event.code)) {
    event.preventDefault();
  }
});
