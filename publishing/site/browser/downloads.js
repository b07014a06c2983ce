// On a page that was opened from a disk, a browser shows a notebook's text and does not save it.
// Nor may the page fetch it. So each notebook also comes as a script.
addEventListener("click", (event) => {
  const link = event.target.closest("a[download][href$='.ipynb']");
  if (!link || location.protocol !== "file:") return;
  event.preventDefault();
  window.knnlabSave = (text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: link.href.split("/").pop() }).click();
  };
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});
