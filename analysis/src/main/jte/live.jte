@param String nonce
<script nonce="${nonce}">
@raw
const RENEW_MS = 2000;
const STALE_MS = 6000;
const SILENT = "This node does not answer.";
// Not location.href, which fetch refuses if it holds a login.
const address = location.origin + location.pathname;
const notice = document.getElementById("stale");
const headline = page => page.querySelector("h1").textContent;
let shown = new Date();
let heard = shown;
let trouble = "";
let refused = false;

function show(next) {
  const heading = part => part.closest("section").querySelector("h2").textContent;
  const opened = [...document.querySelectorAll("details[open]")].map(heading);
  next.querySelectorAll("details").forEach(part => part.open = opened.includes(heading(part)));
  const scrolled = [...document.querySelectorAll(".scroll")].map(table => table.scrollLeft);
  for (const part of ["header", "main"]) {
    document.querySelector(part).replaceWith(next.querySelector(part));
  }
  document.querySelectorAll(".scroll").forEach((table, at) => table.scrollLeft = scrolled[at] ?? 0);
  shown = new Date();
}

function tell(cause) {
  const text = cause + " What you see is from " + shown.toLocaleTimeString() + ".";
  // A screen reader would repeat it.
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = false;
}

// The old headline goes, since a glance at it would mislead.
function doubt(cause) {
  trouble = cause;
  document.querySelector("h1").textContent = "Unknown: this page is out of date.";
  tell(cause);
}

// A time limit on the request itself would close the browser's login prompt. So a late one is dropped only if a
// request without a login shows that no prompt can be the cause.
async function load() {
  const request = new AbortController();
  let pending = true;
  const probe = async () => {
    if (!pending) return;
    const answer = await fetch(address, { credentials: "omit", cache: "no-store", signal: AbortSignal.timeout(4000) })
      .catch(() => null);
    if (pending && answer?.status === 401) {
      doubt("This node asks for the store's password (401).");
      setTimeout(probe, RENEW_MS);
    } else {
      request.abort();
    }
  };
  setTimeout(probe, 4000);
  try {
    // Whoever has cancelled the prompt is not asked again every two seconds.
    const credentials = refused ? "omit" : "same-origin";
    const response = await fetch(address, { credentials, cache: "no-store", signal: request.signal });
    return { status: response.status, html: await response.text() };
  } finally {
    pending = false;
  }
}

function take(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  // Someone who is copying an address keeps the selection, unless there is news.
  if (getSelection().isCollapsed || headline(next) !== headline(document)) {
    show(next);
    notice.hidden = true;
  } else {
    tell("The figures stand still while text is selected.");
  }
  heard = new Date();
  trouble = "";
}

async function refresh() {
  try {
    if (!document.hidden) {
      const { status, html } = await load();
      refused = status === 401;
      if (status === 200) {
        take(html);
      } else {
        doubt(refused
          ? "This node asks for the store's password (401). Reload the page to log in."
          : "This node answers with the error " + status + ".");
      }
    }
  } catch {
    doubt(SILENT);
  }
  setTimeout(refresh, RENEW_MS);
}

// Also after the tab was hidden, or the machine slept.
function checkAge() {
  if (!trouble && new Date() - heard > STALE_MS) doubt("Waiting for this node to answer.");
}

setTimeout(refresh, RENEW_MS);
setInterval(checkAge, 500);
document.addEventListener("visibilitychange", checkAge);
@endraw
</script>
