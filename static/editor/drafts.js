// What a live page holds, kept for as long as the browser's tab is open. Nothing goes to the server.
import { fromFragment, toFragment } from "./share.js";

const turns = new Map();
const nextTurn = (key) => turns.set(key, (turns.get(key) ?? 0) + 1).get(key);

function write(key, text) {
  try {
    sessionStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

// These two say whether there was room. This one compresses, which a page that is closing cannot wait for.
export async function keep(key, value) {
  const turn = nextTurn(key);
  const packed = await toFragment(value);
  if (turn !== turns.get(key)) return false;
  if (write(key, packed)) return true;
  // The text on show comes before its older copy, and before the steps that Undo keeps over a reload.
  for (const other of Object.keys(sessionStorage)) if (other === key || other.startsWith("undo:")) sessionStorage.removeItem(other);
  return write(key, packed);
}

export function keepAtOnce(key, value) {
  const isKept = write(key, JSON.stringify(value));
  if (isKept) nextTurn(key);
  return isKept;
}

// What a closing page left uncompressed would take the room of the other pages' text.
for (const [key, text] of Object.entries(sessionStorage)) {
  if (key.startsWith("draft:") && text.startsWith("{")) keep(key, JSON.parse(text));
}

export async function kept(key) {
  try {
    const text = sessionStorage.getItem(key);
    return text && ((await fromFragment(text)) ?? JSON.parse(text));
  } catch {
    return null;
  }
}
