// Scores by keyboard, and keeps a review that has not been sent. The draft is in localStorage,
// since a mailed sign-in link opens a new tab.

const reviewPrefix = "review:";
const reviewLife = 7 * 24 * 60 * 60 * 1000;

function withReviews(use) {
  return withDrafts(use, "localStorage");
}

function unsentReviews() {
  return withReviews((kept) => Object.keys(kept).filter((key) => key.startsWith(reviewPrefix))) ?? [];
}

function entriesOf(form) {
  return [...new FormData(form)].filter(([name]) => name === "comment" || name.startsWith("scores."));
}

// labelsOf returns what each score is for, by the name of its field.
function labelsOf(form) {
  return Object.fromEntries([...form.querySelectorAll(".criterion")].map((criterion) => [criterion.querySelector("input").name, criterion.dataset.label]));
}

function keepReview(form) {
  const draft = { entries: entriesOf(form), labels: labelsOf(form), card: form.elements.card.value, version: form.elements.version.value, at: Date.now() };
  const kept = withReviews((reviews) => (reviews.setItem(reviewPrefix + form.dataset.review, JSON.stringify(draft)), true));
  form.querySelector("[data-kept]").hidden = !kept;
}

function forgetReview(name) {
  withReviews((reviews) => reviews.removeItem(reviewPrefix + name));
}

function draftOf(form) {
  return withReviews((reviews) => JSON.parse(reviews.getItem(reviewPrefix + form.dataset.review)));
}

// dropRewritten takes a draft's scores off the criteria that no longer read as they did, and says so.
function dropRewritten(form, draft) {
  if (!draft || draft.card === form.elements.card.value) return;
  const labels = labelsOf(form);
  for (const score of form.querySelectorAll(".criterion :checked")) score.checked = labels[score.name] === draft.labels?.[score.name];
  const given = draft.entries.filter(([name]) => name !== "comment").map(([name, score]) => `${draft.labels?.[name] ?? ""} ${score}`);
  const changed = form.querySelector("[data-card-changed]");
  changed.hidden = given.length === 0;
  changed.lastElementChild.textContent = given.join(" · ");
}

// A draft brings back the version that it was made on, so that it cannot silently replace a later review.
// If the card has changed, it says so, and puts back only the scores of criteria that read as they did.
function restoreReview(form) {
  const draft = draftOf(form);
  if (!draft) return;
  if (JSON.stringify(draft.entries) === JSON.stringify(entriesOf(form))) return forgetReview(form.dataset.review);
  const labels = labelsOf(form);
  for (const [name, value] of draft.entries) if (form.elements[name] && labels[name] === draft.labels?.[name]) form.elements[name].value = value;
  dropRewritten(form, draft);
  form.elements.version.value = draft.version;
  form.querySelector("[data-kept]").hidden = false;
}

function criteria() {
  return [...document.querySelectorAll(".criterion")];
}

function markCriterion(current) {
  for (const criterion of criteria()) criterion.toggleAttribute("data-current", criterion === current);
}

function showReview() {
  const form = document.querySelector("[data-review]");
  if (!form) return;
  if (form.hasAttribute("data-refused")) {
    dropRewritten(form, draftOf(form));
    keepReview(form);
  } else {
    restoreReview(form);
  }
  markCriterion(criteria().find((criterion) => !criterion.querySelector(":checked")) ?? criteria()[0]);
}

// pressInReview reports whether the key was one of the scorecard's.
function pressInReview(code) {
  const all = criteria();
  const at = all.findIndex((criterion) => criterion.hasAttribute("data-current"));
  const score = /^Digit([1-5])$/.exec(code)?.[1];
  if (at < 0) return false;
  if (score) {
    all[at].querySelector(`[value="${score}"]`).click();
    (all[at + 1] ?? all[at]).focus();
  } else if (code === "Backspace") {
    (all[at - 1] ?? all[at]).focus();
  } else if (code.endsWith("Enter") && !document.activeElement.matches("a, button, summary")) {
    document.querySelector("[data-submit]").click();
  } else {
    return false;
  }
  return true;
}

on("focusin", ".criterion", markCriterion);
on("input", "[data-review]", keepReview);

for (const key of unsentReviews()) {
  withReviews((reviews) => JSON.parse(reviews.getItem(key)).at < Date.now() - reviewLife && reviews.removeItem(key));
}
onPage(showReview);
