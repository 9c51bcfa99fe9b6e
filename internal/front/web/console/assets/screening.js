// Goes from one applicant to the next, and sends their forms, without leaving the document. A
// browser drops keys while it changes pages, and a second request would cancel the first.

let pagesLoading = 0;
let lastLoad = Promise.resolve();
let refused = {}; // the last change of stage that was refused

// showPage reports whether the page was shown. sent is the form that was sent, if any.
function showPage(page, response, sent) {
  const { pathname, search } = new URL(response.url);
  const fetched = response.redirected || !sent;
  const elsewhere = fetched && pathname !== location.pathname;
  const turned = fetched && page.querySelector("[data-selection]") && pathname + search !== shownAddress;
  const notifying = !elsewhere && document.querySelector("[name=notify]")?.checked;
  if (elsewhere) document.activeElement.blur();
  if (!swapPage(page, sent)) return false;
  if (elsewhere || turned) remember(pathname + search);
  if (notifying) document.querySelector("[name=notify]")?.click();
  if (elsewhere || document.activeElement.matches("[rel=next], [rel=prev]")) scrollTo(0, 0);
  return true;
}

// A failure drops the waiting keys, which were meant for the next page.
async function load(address, options, sent, onSuccess) {
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(35_000) });
    const page = await readPage(response);
    if (response.ok) onSuccess?.(page);
    if (!showPage(page, response, sent) || !response.ok) waitingKeys.length = 0;
    if (!response.ok) refused = { stage: options?.body.get("stage"), at: performance.now() };
  } catch (error) {
    waitingKeys.length = 0;
    showUnreached(error);
  }
  pagesLoading--;
  pressWaitingKeys();
}

// typedSince returns what was typed in the empty fields of a form after it was sent, by their ids.
function typedSince(form, body) {
  const fields = [...form.querySelectorAll("input[id]")].filter((field) => field.matches(textControls) && !field.defaultValue);
  return fields.map((field) => [field.id, field.value.replace(body.get(field.name), "")]).filter(([, text]) => text);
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
  const body = bodyOf(form, event.detail);
  if (document.activeElement.matches("textarea")) document.activeElement.blur(); // so that the next keys are shortcuts again
  loadInTurn(form.action, { method: "POST", body }, form, (page) => {
    if (form.dataset.note) forgetNote(form.dataset.note, body.get("text"));
    if (form.dataset.review) forgetReview(form.dataset.review);
    for (const [id, text] of typedSince(form, body)) Object.assign(page.getElementById(id) ?? {}, { value: text });
  });
});

addEventListener("beforeunload", (event) => {
  if (document.querySelector("form[data-in-place][aria-busy]")) event.preventDefault();
});
