// What every form does: ask before a risky change, wait for its files, and go only once.
// A site's scripts are served as one module, so they share their top-level names.

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

const pagePreparations = [];

// onPage runs a function now, and again whenever a script has put another page in this one's place.
function onPage(prepare) {
  pagePreparations.push(prepare);
  prepare();
}

function parsePage(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const unneeded of page.querySelectorAll("noscript")) unneeded.remove();
  return page;
}

// markIncomplete says beside each field that the browser would send as empty, such as half a date,
// that it is not, and returns how many there are.
function markIncomplete(form) {
  const incomplete = [...form.querySelectorAll("[data-incomplete]:enabled")].filter((input) => input.validity.badInput);
  for (const input of incomplete) {
    const id = `${input.name}-problem`;
    document.getElementById(id)?.remove();
    input.after(Object.assign(document.createElement("p"), { id, className: "problem", textContent: input.dataset.incomplete }));
    input.setAttribute("aria-describedby", id);
    input.ariaInvalid = "true";
  }
  return incomplete.length;
}

function focusProblem() {
  const bad = document.querySelector("[aria-invalid]") ?? document.querySelector("[data-alert]");
  (bad?.querySelector("input:not([type=hidden])") ?? bad)?.focus({ preventScroll: true });
  bad?.scrollIntoView({ block: "center" });
}

on("submit", "form[method=post]", async (form, event) => {
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) return;
  if (markIncomplete(form) + markFailedUploads(form) > 0) {
    focusProblem();
    return;
  }
  form.setAttribute("aria-busy", "true");
  if (uploads.size > 0) {
    const arrived = await uploadsArrived();
    form.removeAttribute("aria-busy");
    if (arrived) form.requestSubmit(event.submitter);
    else if (markFailedUploads(form) > 0) focusProblem();
  } else if (form.dispatchEvent(new CustomEvent("send", { bubbles: true, cancelable: true, detail: event.submitter }))) {
    await sendForm(form, event.submitter); // since no other script has taken over
  }
});

// A page that the back button restores is not sending any more.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});

onPage(() => {
  // Without scripts, only the browser's own checks can stop half a date.
  for (const input of document.querySelectorAll("[data-incomplete]")) input.form.noValidate = true;
  focusProblem();
});
