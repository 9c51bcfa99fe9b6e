// Waits out a server that is busy, as at a deadline. Whatever is sent this way must be safe to repeat.

class Busy extends Error {}

// Each wait is longer than the last and partly random, so that those who were turned away
// together do not come back together.
async function fetchPatiently(address, options, { tries, timeout, onBusy = () => {} }) {
  for (let tried = 1; ; tried++) {
    const response = await fetch(address, { ...options, signal: eitherSignal(options.signal, AbortSignal.timeout(timeout)) });
    if (response.status !== 429 && response.status < 500) return response;
    if (tried === tries) throw new Busy(`status ${response.status}`);
    onBusy();
    const asked = Number(response.headers.get("Retry-After")) || 0;
    const seconds = Math.min(Math.max(asked, 2 ** (tried - 1)), 15) * (1 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  }
}

// AbortSignal.any is too new for the phones that some applicants have.
function eitherSignal(...signals) {
  const either = new AbortController();
  for (const signal of signals.filter(Boolean)) {
    if (signal.aborted) either.abort(signal.reason);
    signal.addEventListener("abort", () => either.abort(signal.reason));
  }
  return either.signal;
}
