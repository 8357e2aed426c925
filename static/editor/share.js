// A share link holds the whole preview in its fragment, so nothing is stored on the server.
const PREFIX = "#1:";

const through = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));

export async function toFragment(state) {
  const packed = await through(JSON.stringify(state), new CompressionStream("deflate")).arrayBuffer();
  const text = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  return PREFIX + btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Null where the fragment is no share link. Throws where it is one that was cut short.
export async function fromFragment(fragment) {
  if (!fragment.startsWith(PREFIX)) return null;
  const text = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  const packed = Uint8Array.from(text, (character) => character.charCodeAt(0));
  return through(packed, new DecompressionStream("deflate")).json();
}
