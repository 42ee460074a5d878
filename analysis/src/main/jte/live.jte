@param String nonce
<script nonce="${nonce}">
@raw
const notice = document.getElementById("stale");
let heard = new Date();

function show(html) {
  const next = new DOMParser().parseFromString(html, "text/html");
  const heading = part => part.closest("section").querySelector("h2").textContent;
  const opened = [...document.querySelectorAll("details[open]")].map(heading);
  next.querySelectorAll("details").forEach(part => part.open = opened.includes(heading(part)));
  const scrolled = [...document.querySelectorAll(".scroll")].map(table => table.scrollLeft);
  for (const part of ["header", "main"]) {
    document.querySelector(part).replaceWith(next.querySelector(part));
  }
  document.querySelectorAll(".scroll").forEach((table, at) => table.scrollLeft = scrolled[at] ?? 0);
}

async function refresh() {
  try {
    // Someone who is copying an address should not lose the selection.
    if (!document.hidden && getSelection().isCollapsed) {
      // Not location.href, which fetch refuses if it holds a login.
      const response = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(8000) });
      if (!response.ok) throw new Error(response.statusText);
      show(await response.text());
      heard = new Date();
      notice.hidden = true;
    }
  } catch {
    notice.textContent = "This node does not answer. What you see is from " + heard.toLocaleTimeString() + ".";
    notice.hidden = false;
  }
  setTimeout(refresh, 2000);
}
setTimeout(refresh, 2000);
@endraw
</script>
