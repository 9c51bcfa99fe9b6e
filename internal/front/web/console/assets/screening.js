// Goes from one applicant to the next, and sends their forms, without leaving the document. A
// browser drops keys while it changes pages, and a second request would cancel the first.

let pagesLoading = 0;
let lastLoad = Promise.resolve();
let shownAddress = location.pathname + location.search;

function showPage(page, response) {
  const { pathname, search } = new URL(response.url);
  const elsewhere = response.ok && pathname !== location.pathname;
  const resorted = response.ok && page.querySelector("[data-selection]");
  if (elsewhere || resorted) {
    shownAddress = pathname + search;
    history.pushState(null, "", shownAddress);
  }
  const focused = document.activeElement.id;
  const notifying = !elsewhere && document.querySelector("[name=notify]")?.checked;
  document.title = page.title;
  document.body.replaceWith(page.body);
  if (notifying) document.querySelector("[name=notify]")?.click();
  if (elsewhere) scrollTo(0, 0);
  document.getElementById((!elsewhere && focused) || "main")?.focus({ preventScroll: true });
  showNotes();
  showReview();
  focusProblem();
}

// The keys that wait were pressed in the belief that this would work, so a failure drops them.
async function load(address, options, onSuccess) {
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(35_000) });
    const page = parsePage(await response.text());
    if (!page.querySelector("main")) throw new Error(`status ${response.status}`);
    if (response.ok) onSuccess?.();
    else waitingKeys.length = 0;
    showPage(page, response);
  } catch (error) {
    console.warn("The page was not loaded.", error);
    waitingKeys.length = 0;
    for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
    const notice = document.querySelector("[data-unreached]");
    notice.hidden = false;
    notice.scrollIntoView({ block: "center" });
  }
  pagesLoading--;
  pressWaitingKeys();
}

function loadInTurn(...request) {
  pagesLoading++;
  lastLoad = lastLoad.then(() => load(...request));
}

on("click", "a[data-in-place]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  loadInTurn(link.href);
});

on("send", "form[data-in-place]", (form, event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  if (event.detail?.name) body.set(event.detail.name, event.detail.value);
  loadInTurn(form.action, { method: "POST", body }, () => {
    if (form.dataset.note) forgetNote(form.dataset.note, body.get("text"));
    if (form.dataset.review) forgetReview(form.dataset.review);
  });
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== shownAddress) location.reload();
});

addEventListener("beforeunload", (event) => {
  if (document.querySelector("form[data-in-place][aria-busy]")) event.preventDefault();
});
