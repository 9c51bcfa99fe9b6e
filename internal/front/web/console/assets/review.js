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
  return [...new FormData(form)].filter(([name]) => name === "comment" || name === "recommendation" || name.startsWith("scores."));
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
  for (const typed of form.querySelectorAll(".criterion .points")) if (labels[typed.name] !== draft.labels?.[typed.name]) typed.value = "";
  const given = draft.entries.filter(([name, score]) => name.startsWith("scores.") && score).map(([name, score]) => `${draft.labels?.[name] ?? ""} ${score}`);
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
  markCriterion(criteria().find((criterion) => !criterion.querySelector(":checked, .points:valid")) ?? criteria()[0]);
}

// pressInReview reports whether the key was one of the scorecard's.
function pressInReview(code) {
  const all = criteria();
  const at = all.findIndex((criterion) => criterion.hasAttribute("data-current"));
  if (at < 0) return false;
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  const score = all[at].querySelector(`[type=radio][value="${digit === "0" ? 10 : digit}"]`);
  if (digit && all[at].querySelector(".points")) {
    all[at].querySelector(".points").select(); // and the digit is typed there
    return false;
  } else if (score) {
    score.click();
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

// Enter goes on from a typed score to the next, and submits only after the last.
document.addEventListener("keydown", (event) => {
  const typed = [...document.querySelectorAll(".criterion .points")];
  const next = typed.includes(event.target) && typed[typed.indexOf(event.target) + 1];
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || !next) return;
  event.preventDefault();
  next.select();
});

for (const key of unsentReviews()) {
  withReviews((reviews) => JSON.parse(reviews.getItem(key)).at < Date.now() - reviewLife && reviews.removeItem(key));
}
onPage(showReview);
