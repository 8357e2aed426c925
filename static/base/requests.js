// What holds for every request that htmx makes: short headers, and another try after a failure.
const MILLISECONDS_BEFORE_RETRY = [500, 1000, 2000, 4000, 8000];
// No answer, too many requests, or a proxy whose server is away: these pass by themselves.
const PASSING = [0, 429, 502, 503, 504];

const banner = document.getElementById("offline");
const repeats = new WeakMap();
// By the part of the page that each request was to fill.
const failures = new Map();

function showFailures() {
  for (const part of failures.keys()) if (!part.isConnected) failures.delete(part);
  const all = [...failures.values()];
  banner.hidden = !all.length;
  banner.querySelector("span").textContent = all.at(-1)?.message ?? "";
  banner.querySelector("button").hidden = !all.some(({ repeat }) => repeat);
}

function inWords(status) {
  if (status === 429 || status === 503) return "The server is too busy or not ready, so what is shown may be out of date.";
  if (PASSING.includes(status)) return "The server cannot be reached, so what is shown may be out of date.";
  return `The server answered ${status}. Its log has the cause.`;
}

function failed({ elt, target, xhr: { status }, requestConfig }) {
  // A write may have been made though its answer was lost, so only its user repeats it.
  const repeat = (requestConfig.verb === "get" || elt.matches("[data-repeatable]")) && repeats.get(elt);
  const tries = failures.get(target)?.tries ?? 0;
  const wait = MILLISECONDS_BEFORE_RETRY[tries] ?? (PASSING.includes(status) && MILLISECONDS_BEFORE_RETRY.at(-1));
  failures.set(target, { message: inWords(status), repeat, tries: tries + 1, timer: repeat && wait && setTimeout(repeat, wait) });
  document.querySelector("[data-waiting]")?.remove();
  showFailures();
}

function answered({ target }) {
  for (const [part, { repeat }] of failures) if (part === target || !repeat) failures.delete(part);
  showFailures();
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // The address of a live page holds all of its text.
  delete detail.headers["HX-Current-URL"];
  if (detail.verb !== "get") return;
  // Keeps addresses short enough to send to a colleague.
  for (const [name, value] of [...detail.formData]) {
    if (value === "") detail.formData.delete(name);
  }
});

document.addEventListener("htmx:confirm", ({ detail }) => repeats.set(detail.elt, () => detail.issueRequest(true)));
document.addEventListener("htmx:beforeRequest", ({ detail }) => clearTimeout(failures.get(detail.target)?.timer));
document.addEventListener("htmx:sendError", ({ detail }) => failed(detail));
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { status } = event.detail.xhr;
  const isPassing = status === 429 && (event.detail.requestConfig.verb === "get" || event.detail.elt.matches("[data-repeatable]"));
  if (status >= 500 || isPassing) failed(event.detail);
  else answered(event.detail);
});

banner.querySelector("button").addEventListener("click", () => {
  for (const { repeat } of failures.values()) if (repeat) repeat();
});
