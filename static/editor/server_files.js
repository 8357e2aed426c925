import { say } from "../base/notice.js";

const MILLISECONDS_BEFORE_TRY = [0, 500, 1500];

// The files that the server makes of a request. It stores nothing, so it is safe to ask again.
export async function filesFrom(url, init) {
  for (const wait of MILLISECONDS_BEFORE_TRY) {
    await new Promise((done) => setTimeout(done, wait));
    const reply = await fetch(url, { method: "POST", ...init }).then((response) => response.json()).catch(() => null);
    if (!reply) continue;
    if (!reply.files) say(reply.findings.map(({ file, message }) => (file ? `${file}: ${message}` : message)).join(" "));
    return reply.files;
  }
  say("The server did not answer. Try again.");
}
