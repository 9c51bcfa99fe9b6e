// Shows each time on the reader's own clock, with the company's beside it, where the two differ.

function showOwnTime(time) {
  const at = new Date(time.dateTime);
  const written = (timeZone) => at.toLocaleString(document.documentElement.lang, { timeZone, month: "short", day: "numeric", weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  if (written() === written(time.dataset.zone)) return;
  const theirs = "short" in time.dataset ? `${time.textContent} (${time.dataset.zone})` : time.textContent;
  time.replaceChildren(time.dataset.yours.replace("#", written()), " ", Object.assign(document.createElement("small"), { textContent: theirs }));
  for (const note of document.querySelectorAll("[data-zone-note]")) note.textContent = note.dataset.zoneNote.replace("#", Intl.DateTimeFormat().resolvedOptions().timeZone);
}

onPage(() => document.querySelectorAll("time[data-zone]").forEach(showOwnTime));
