// Keeps what was typed from being lost when its page is left.

// Storage may be forbidden or full. A form then works without a draft.
function withDrafts(use, storage = "sessionStorage") {
  try {
    return use(window[storage]);
  } catch (error) {
    console.warn("No draft is kept.", error);
    return null;
  }
}

// A long form keeps no draft, and asks before it is left instead.
on("input", "form[data-guard]", (form) => (form.dataset.guard = "changed"));
