// Show a statement beside any link to it, while the link is under the mouse or has the focus.
addEventListener("DOMContentLoaded", () => {
  const preview = Object.assign(document.createElement("blockquote"), {
    id: "preview", role: "tooltip", hidden: true,
  });
  document.body.append(preview);
  let [owner, closing] = [];

  function close() {
    owner?.removeAttribute("aria-describedby");
    [preview.hidden, owner] = [true, null];
  }

  async function open(link) {
    clearTimeout(closing);
    if (link === owner) return;
    close();
    owner = link;
    link.setAttribute("aria-describedby", preview.id);
    preview.innerHTML = STATEMENTS[link.hash.slice(1)];
    preview.hidden = false;
    place(link);
    await typeset(preview);
    if (link === owner) place(link);
  }

  function place(link) {
    const { left, top, bottom } = link.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = preview;
    const isAbove = bottom + height + 12 > innerHeight && top > innerHeight - bottom;
    const x = Math.max(4, Math.min(left - 40, document.documentElement.clientWidth - width - 4));
    preview.style.left = `${scrollX + x}px`;
    preview.style.top = `${scrollY + (isAbove ? top - height - 6 : bottom + 6)}px`;
  }

  const soonClose = () => (closing = setTimeout(close, 200)); // time for the mouse to cross the gap
  for (const link of document.querySelectorAll("a.mention")) {
    if (!(link.hash.slice(1) in STATEMENTS)) continue;
    link.onmouseenter = link.onfocus = () => open(link);
    link.onmouseleave = soonClose;
    link.onblur = link.onclick = close;
  }
  preview.onmouseenter = () => clearTimeout(closing);
  preview.onmouseleave = soonClose;
  addEventListener("keydown", (event) => event.key === "Escape" && close());
});
