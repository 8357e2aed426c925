// A page that sends what is typed to the server and shows the answer. All that it holds is kept in
// its address, where that fits, and in the browser's tab.
import { markBehind, markCurrent } from "../base/behind.js";
import { clearNotice, say } from "../base/notice.js";
import { keep, keepAtOnce, kept } from "./drafts.js";
import { workspaces } from "./editor.js";
import { fromFragment, toFragment } from "./share.js";
import { startUndo, undoable } from "./undo.js";

export { onExampleChosen, onFileChosen, onFilesChosen, onRemoveClicked } from "./opening.js";
export { say, undoable };

const MILLISECONDS_OF_QUIET = 200;
const LONGEST_FRAGMENT = 1_000_000;
const TOO_LARGE_TO_WAIT_FOR = 8_000_000;
// A query goes to the server, through proxies that allow 8 KB for it and the headers together.
const LONGEST_QUERY = 2000;
const DRAFT = `draft:${location.pathname}`;
// All that a result offers, but for the ways to a place on the same page.
const USES_THE_RESULT = "a:not([href^='#']), button:not([data-line])";

export const byId = (id) => document.getElementById(id);
// Enough to know the address again: a share link ends in its checksum.
const address = () => location.search + location.hash.slice(-40);

// `state()` gives the API's JSON, and `restore(state, { aside, view })` takes it.
// `show(outcome, sent, isFresh)` gets the answer, the JSON that it is for, and whether that is still
// what the editors hold. The rest are optional:
// `aside()` gives an object of texts that are put away for now. It is kept, but neither sent nor shared.
// `view()` gives how the page is looked at. It is kept and shared, but not sent.
// `queryOf(state)` may give a query string that the server turns back into that state.
export function live({ start, state, restore, show, aside, view, queryOf }) {
  const request = byId("request");
  const findings = byId("findings");
  let isOpen = false;
  let refreshTimer, keepTimer, sent, answered;
  // Changes are counted, to know whether the last of them is in the tab's storage.
  let changes = 0;
  let changesKept = 0;

  const snapshot = () => ({ state: state(), aside: aside?.(), view: { ...view?.(), files: workspaces.map(({ current }) => current) } });
  const draft = () => ({ ...snapshot(), address: address() });

  function open({ state: given, aside: putAway, view: looks }) {
    restore(given, { aside: putAway, view: looks });
    looks?.files?.forEach((name, index) => workspaces[index]?.show(name));
    refreshSoon();
  }

  function refresh() {
    clearTimeout(refreshTimer);
    htmx.trigger(request, "refresh");
  }

  function hurry() {
    if (request.matches(".htmx-request") && sent === JSON.stringify(state())) return;
    keepSoon();
    refresh();
  }

  function refreshSoon() {
    clearNotice();
    answered = undefined;
    markBehind(findings, hurry, USES_THE_RESULT);
    changes++;
    clearTimeout(keepTimer);
    clearTimeout(refreshTimer);
    const ask = () => timer === refreshTimer && !answered && refresh();
    const timer = setTimeout(() => {
      // The address comes first, so that whatever is shown can be linked to. What is far too large
      // for one takes seconds to compress, and the server can work meanwhile.
      if (JSON.stringify(state()).length < TOO_LARGE_TO_WAIT_FOR) return keepInAddress().finally(ask);
      ask();
      keepInAddress();
    }, MILLISECONDS_OF_QUIET);
    refreshTimer = timer;
  }

  // For a change that needs no new answer.
  function keepSoon() {
    changes++;
    clearTimeout(keepTimer);
    keepTimer = setTimeout(keepInAddress, MILLISECONDS_OF_QUIET);
  }

  // Says whether the address now holds the page.
  async function keepInAddress() {
    if (!isOpen) return false;
    const count = changes;
    const now = snapshot();
    const query = queryOf?.(now.state);
    const isPlain = query && String(query).length < LONGEST_QUERY;
    const link = isPlain ? (query.size ? `?${query}` : "") : await toFragment({ ...now.state, view: now.view });
    if (count !== changes) return keepInAddress();
    const fits = link.length < LONGEST_FRAGMENT;
    history.replaceState(null, "", location.pathname + (fits ? link : ""));
    if (await keep(DRAFT, { ...now, address: address() })) changesKept = count;
    return fits;
  }

  // What a link holds: null if it is no share link, and undefined if it is a damaged one.
  async function linked() {
    try {
      const given = await fromFragment(location.hash);
      const { view: looks, ...rest } = given ?? {};
      return given && { state: rest, view: looks };
    } catch {
      return undefined;
    }
  }

  // Opens `wanted` in place of `earlier`, which Undo then brings back.
  function openInstead(wanted, earlier) {
    try {
      if (!wanted) throw new SyntaxError("No state");
      const given = { aside: earlier?.aside, ...wanted };
      if (earlier) undoable("Undo brings back what was here before.", () => open(given), earlier);
      else open(given);
    } catch {
      open(earlier || { state: start });
      say("The link is damaged or cut short, so it was not opened.");
    }
  }

  async function openAtFirst() {
    const [last, handed, link] = await Promise.all([kept(DRAFT), kept(`handed:${location.pathname}`), linked(), startUndo(snapshot, open)]);
    // A reload asks for the address as it was then, which the last edit may not have reached.
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    // A link from another page may bring a release and nothing else, for whatever was here.
    const query = new URLSearchParams(location.search);
    const kubernetes = byId("kubernetes")?.list && !location.hash && query.size === 1 && query.get("kubernetes");
    const withRelease = (wanted) => (kubernetes && !isReload ? { ...wanted, state: { ...wanted.state, kubernetes } } : wanted);
    const isReturn = last && (isReload || (!("posted" in request.dataset) && (kubernetes || ["", last.address].includes(address()))));
    if (handed) sessionStorage.removeItem(`handed:${location.pathname}`);
    isOpen = true;
    if (handed) openInstead({ state: handed }, last);
    else if (isReturn) openInstead(withRelease(last));
    else openInstead(link === null ? withRelease({ state: start }) : link, last);
  }

  request.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
    sent = JSON.stringify(state());
    formData.set("state", sent);
  });

  findings.addEventListener("formdata", ({ target, formData }) => target.id === "sarif" && formData.set("state", sent));

  findings.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (target !== findings) return;
    const isFresh = sent === JSON.stringify(state());
    // A proxy's refusal has no outcome, and one for too many requests is no answer to the text.
    const outcome = JSON.parse(byId("outcome")?.textContent ?? '{"findings": []}');
    answered = isFresh && detail.xhr.status !== 429 ? sent : undefined;
    show(outcome, sent, isFresh);
    for (const link of document.querySelectorAll("[data-carries-state]")) {
      toFragment(outcome.carried ?? JSON.parse(sent)).then((fragment) => (link.hash = fragment.length < LONGEST_FRAGMENT ? fragment : ""));
    }
  });
  // Only now has htmx made the new buttons work.
  findings.addEventListener("htmx:afterSettle", () => answered && markCurrent(findings));

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-carries-state]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openPage(link.pathname, JSON.parse(byId("outcome").textContent).carried ?? state());
  });

  byId("share").addEventListener("click", async () => {
    if (!(await keepInAddress())) return say("This is too large for a link. It is still kept in this tab.");
    try {
      await navigator.clipboard.writeText(location.href);
      say("The link is copied.");
    } catch {
      say("Copy the link from the address bar.");
    }
  });

  const keepNow = () => !isOpen || changes === changesKept || keepAtOnce(DRAFT, draft());
  window.addEventListener("pagehide", keepNow);
  window.addEventListener("beforeunload", (event) => keepNow() || event.preventDefault());
  window.addEventListener("hashchange", async () => {
    const link = await linked();
    if (link === null) keepSoon();
    else openInstead(link, snapshot());
  });
  document.addEventListener("file-shown", keepSoon);
  // The page's deferred scripts have run by now, but htmx starts only once the document is loaded.
  document.addEventListener("DOMContentLoaded", openAtFirst);
  return { refreshSoon, keepSoon };
}

// Goes to another live page, which opens with `state`, however large that is.
export async function openPage(path, state) {
  const fragment = await toFragment(state);
  if (fragment.length < LONGEST_FRAGMENT) location.assign(path + fragment);
  else if (await keep(`handed:${path}`, state)) location.assign(path);
  else say("This is too large to take to another page.");
}

// A link may name a source that this catalog lacks.
export function choose(select, value) {
  select.value = value ?? "";
  if (select.selectedIndex >= 0) return;
  select.value = "";
  say(`There is no ${value} here.`);
}

// A parameter is text, or a map of one file's name to its text.
export const textOf = (value) => (typeof value === "string" ? value : (Object.values(value ?? {})[0] ?? ""));

// `names` gives the file name of each of the API's parameters.
export const filesOf = (given, names) => Object.fromEntries(Object.entries(names).map(([key, name]) => [name, textOf(given[key])]));

export function parametersOf(files, names) {
  const filled = Object.entries(names).filter(([, name]) => files[name].trim());
  return Object.fromEntries(filled.map(([key, name]) => [key, { [name]: files[name] }]));
}
