// A browser may show this page from memory on Back, after its release was removed or renamed.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("imported", () => location.reload());
