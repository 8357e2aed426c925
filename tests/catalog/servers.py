"""Web and git servers of our own, on loopback, that note what they were asked."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from tests.environment import tool
from tests.samples import WIDGET


class Replies(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers.get("Authorization")))
        path, _, query = self.path.partition("?")
        if path in self.server.redirects:
            return self.reply(302, {"Location": self.server.redirects[path]}, b"")
        if path in self.server.documents:
            return self.reply(200, {}, json.dumps(self.server.documents[path]).encode())
        if path.startswith("/git/"):
            return self.git(path.removeprefix("/git"), query)
        if path.startswith(("/slow", "/endless")):
            return self.for_ever(path)
        if path.startswith("/private"):
            return self.reply(401, {"WWW-Authenticate": 'Basic realm="git"'}, b"")
        status, headers, body = {
            "/widget.yaml": (200, {}, WIDGET),
            "/moved": (302, {"Location": "/widget.yaml"}, ""),
            "/downgraded": (302, {"Location": f"ftp://127.0.0.1:{self.server.server_port}/"}, ""),
            "/page": (200, {"Content-Type": "text/html"}, "<html>"),
            "/short": (200, {"Content-Length": "99999"}, WIDGET),
        }.get(path, (404, {}, ""))
        return self.reply(status, headers, body.encode())

    do_POST = do_GET

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def for_ever(self, path):
        """/slow never ends its headers, and /endless never ends its body."""
        is_slow = path.startswith("/slow")
        with suppress(OSError):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"Slow: " if is_slow else b"\r\n"))
            while not self.server.stopping.wait(0.05 if is_slow else 0):
                self.wfile.write(b"#" if is_slow else b"#" * 4096)

    def git(self, path, query):
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": unquote(path),
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        backend = [tool("git"), "http-backend"]
        done = subprocess.run(backend, input=body, env=os.environ | variables, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200")[:3]), headers, content)

    def log_message(self, *arguments):
        pass


@contextmanager
def web_server(context=None, repositories=None):
    """Has `url`, `host`, `asked`, and `redirects` and `documents` to fill. Git is under /git/."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Replies) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"{'https' if context else 'http'}://{server.host}"
        server.asked, server.redirects, server.repositories = [], {}, repositories
        server.documents = {}
        server.stopping = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def git_in(folder):
    """Makes a repository, and returns a function that runs git in it."""

    def git(*arguments, stdin=None):
        command = [tool("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
        said = subprocess.check_output([*command, *arguments], cwd=folder, input=stdin, text=True)
        return said.strip()

    folder.mkdir(parents=True, exist_ok=True)
    git("init", "--quiet")
    return git


def program(path, source):
    """A stand-in for a program, in Python."""
    path.write_text(f"#!{sys.executable}\nimport sys\n{source}\n")
    path.chmod(0o755)
