// Keeps an application through a dropped connection or a busy server. The form is sent without
// leaving the page, and with the key that makes it count once.

// While it is being sent the form takes no changes, since they would not be sent.
function showSending(form, sending, notice) {
  for (const part of form.children) part.inert = sending && !part.matches("[data-sending], .actions");
  for (const shown of form.querySelectorAll("[data-sending]")) shown.hidden = shown.dataset.sending !== notice;
  form.querySelector("[data-sending]:not([hidden])")?.scrollIntoView({ block: "nearest" });
  if (!sending) form.removeAttribute("aria-busy");
}

// The confirmation shows the applicant's link only once, so it is not fetched again.
function showConfirmation(page, address) {
  document.title = page.title;
  document.body.replaceWith(page.body);
  history.replaceState(null, "", address);
  forgetReceived();
  scrollTo(0, 0);
  document.querySelector("h1").focus();
}

// A refusal that has no form of its own, as when the posting has been taken down, leaves this one in place.
function showRefusal(form, answer) {
  const notice = form.querySelector("[data-sending=refused]");
  notice.lastElementChild.textContent = (answer.querySelector("[data-reason]") ?? answer.querySelector("h1")).textContent;
  showSending(form, false, "refused");
}

async function sendApplication(form, button) {
  const body = bodyOf(form, button);
  const response = await fetchPatiently(form.action, { method: "POST", body }, { tries: 20, timeout: 60_000, onBusy: () => showSending(form, true, "busy") });
  const page = parsePage(await response.text());
  const answer = page.querySelector("main");
  if (!answer) throw new Error(`status ${response.status}`);
  ignoreTaps();
  if (answer.querySelector("[data-received]")) return showConfirmation(page, response.url);
  if (response.redirected) throw new Error(`status ${response.status} for the confirmation`);
  if (!answer.querySelector("[data-draft]")) return showRefusal(form, answer);
  const kept = form.querySelector("[data-keep]").checked;
  document.querySelector("main").replaceWith(answer);
  for (const again of answer.querySelectorAll("[data-draft]")) {
    again.querySelector("[data-keep]").checked = kept;
    followAnswers(again);
    saveDraft(again);
  }
  focusProblem();
}

on("send", "[data-draft]", async (form, event) => {
  event.preventDefault();
  saveDraft(form);
  showSending(form, true);
  try {
    await sendApplication(form, event.detail);
  } catch (error) {
    console.warn("The application was not confirmed.", error);
    showSending(form, false, error instanceof Busy ? "still-busy" : "unsent");
  }
});
