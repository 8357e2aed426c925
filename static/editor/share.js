// A share link holds the whole preview in its fragment, so nothing is stored on the server.
const PREFIX = "#1:";
const BYTES_A_CALL = 8192;

const through = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));

export async function toFragment(state) {
  const packed = new Uint8Array(await through(JSON.stringify(state), new CompressionStream("deflate")).arrayBuffer());
  let text = "";
  for (let at = 0; at < packed.length; at += BYTES_A_CALL) text += String.fromCharCode.apply(null, packed.subarray(at, at + BYTES_A_CALL));
  return PREFIX + btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Null where the fragment is no share link. Throws where it is one that was cut short.
export async function fromFragment(fragment) {
  if (!fragment.startsWith(PREFIX)) return null;
  const text = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  const packed = Uint8Array.from(text, (character) => character.charCodeAt(0));
  return through(packed, new DecompressionStream("deflate")).json();
}
