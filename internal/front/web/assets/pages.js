// Sends a form without leaving its page, so that a cut connection or a failure loses nothing that was entered.

// A PageFailure is an answer that only says what went wrong.
class PageFailure extends Error {}

const textControls = "textarea, input:is(:not([type]), [type=text], [type=email], [type=url], [type=tel], [type=date])";

// hasTyping reports whether leaving the page would lose something of a form's. Some forms keep a draft instead.
function hasTyping(form) {
  if (form.method !== "post" || form.matches("[data-draft], [data-note], [data-review], [data-selection]")) return false;
  return form.dataset.guard === "changed" || [...form.querySelectorAll(textControls)].some((control) => control.value !== control.defaultValue);
}

function bodyOf(form, submitter) {
  const body = new URLSearchParams(new FormData(form));
  if (submitter?.name) body.append(submitter.name, submitter.value);
  return body;
}

async function readPage(response) {
  const page = parsePage(await response.text());
  if (!page.querySelector("main")) throw new Error(`status ${response.status}`);
  const failure = page.querySelector("[data-failure]");
  if (failure) throw new PageFailure([...failure.parentElement.querySelectorAll("h1, p:not([data-failure])")].map((line) => line.textContent).join(" "));
  return page;
}

function showUnreached(error) {
  console.warn("The page was not loaded.", error);
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
  const notice = document.querySelector("[data-unreached]");
  notice.textContent = error instanceof PageFailure ? error.message : notice.dataset.unreached;
  notice.hidden = false;
  notice.scrollIntoView({ block: "center" });
}

// twinIn finds the form of another page that goes to the same place with the same fields.
function twinIn(page, form) {
  const purpose = (of) => [of.getAttribute("action")?.split("?")[0], ...[...of.querySelectorAll(textControls)].map((control) => control.name)].join();
  return [...page.forms].find((other) => purpose(other) === purpose(form));
}

// swapPage shows another page in place of this one, and reports whether it did. The forms other than the one that was
// sent keep what was typed in them, and what they had shown: a reload that their reader did not ask for vouches for nothing.
function swapPage(page, sent) {
  const typedIn = [...document.forms].filter((form) => form !== sent && hasTyping(form));
  if (typedIn.some((form) => !twinIn(page, form)) && !confirm(document.querySelector("[data-leaving]").dataset.leaving)) {
    sent?.removeAttribute("aria-busy");
    return false;
  }
  for (const seen of document.querySelectorAll("[data-seen]")) {
    const twin = page.getElementById(seen.id);
    if (twin && seen.form !== sent) twin.value = seen.value;
  }
  const focused = document.activeElement;
  for (const form of typedIn) {
    twinIn(page, form)?.replaceWith(form);
    form.closest("details")?.setAttribute("open", "");
  }
  document.title = page.title;
  document.body.replaceWith(page.body);
  (focused.isConnected ? focused : document.getElementById(focused.id) ?? document.querySelector("main")).focus({ preventScroll: true });
  for (const prepare of pagePreparations) prepare();
  return true;
}

function leaveFor(address) {
  const [here, there] = [location, new URL(address, location)].map((url) => url.pathname + url.search);
  if (here !== there) return location.assign(address);
  history.replaceState(null, "", address); // or a fragment would only scroll
  location.reload();
}

let shownAddress = location.pathname + location.search;

// remember makes Back return to the page that is being replaced.
function remember(address) {
  history.replaceState({ replaced: true }, "");
  history.pushState({ replaced: true }, "", address);
  shownAddress = location.pathname + location.search;
}

async function sendForm(form, submitter) {
  const address = submitter?.hasAttribute("formaction") ? submitter.formAction : form.action;
  try {
    const options = { method: "POST", body: bodyOf(form, submitter), headers: { "Jiwon-Script": "1" }, signal: AbortSignal.timeout(60_000) };
    const response = await fetch(address, options);
    if (response.headers.has("Location")) return leaveFor(response.headers.get("Location"));
    const page = await readPage(response);
    const isNextStep = !twinIn(page, form) && !submitter?.hasAttribute("data-change");
    if (!swapPage(page, form)) return;
    if (isNextStep) remember(shownAddress);
    if (!document.querySelector("[aria-invalid], [data-alert]")) scrollTo(0, 0);
  } catch (error) {
    showUnreached(error);
  }
}

addEventListener("popstate", (event) => {
  const change = document.querySelector("[data-change]"); // a preview leads back to its form, with what was written
  if (change && location.pathname + location.search === shownAddress) return change.click();
  if (event.state?.replaced || location.pathname + location.search !== shownAddress) location.reload();
});

addEventListener("beforeunload", (event) => {
  if ([...document.forms].some((form) => !form.hasAttribute("aria-busy") && hasTyping(form))) event.preventDefault();
});
