// One line at the foot of the window, about what was just done. It lasts until the next action.
const notice = document.getElementById("notice");
let isNew = false;

export function say(message) {
  notice.textContent = message;
  // The action that it describes may still be making its changes.
  isNew = true;
  setTimeout(() => (isNew = false));
}

export function clearNotice() {
  if (!isNew) notice.textContent = "";
}

document.addEventListener("pointerdown", clearNotice, true);
document.addEventListener("keydown", ({ key }) => key === "Escape" && clearNotice());
