// Keeps the page of running work up to date, asking less and less often.

async function follow(wait) {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  try {
    if (!document.hidden) await refresh(shown);
  } catch (error) {
    console.warn("The progress was not read, and will be asked for again.", error);
  }
  setTimeout(follow, wait, Math.min(wait * 1.2, 10_000));
}

async function refresh(shown) {
  const response = await fetch(location.href);
  if (response.status >= 500 || response.status === 429) throw new Error(`status ${response.status}`);
  const latest = parsePage(await response.text()).querySelector("[data-live]");
  if (!latest) {
    shown.removeAttribute("data-live");
    location.reload(); // the work has ended, or the session has
    return;
  }
  if (latest.innerHTML !== shown.innerHTML) shown.replaceWith(latest);
}

setTimeout(follow, 300, 500);
