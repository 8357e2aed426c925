"""The real servers' answers, by release and case, so that a server starts only for a new one."""

import json
import os
import sqlite3
import zlib
from contextlib import ExitStack, closing
from pathlib import Path

from platformdirs import user_cache_path

from tests.conformance.builtin.servers import answer, server_of

_BATCH = 200
# A server that was too busy has not answered.
_BUSY = (429, 503, 504)


def answers_folder():
    """The folder that CRD_EXPLORER_ANSWERS names, or else one in the user's cache."""
    named = os.environ.get("CRD_EXPLORER_ANSWERS")
    folder = Path(named) if named else user_cache_path("crd-explorer-answers")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def answers(release, cases):
    """The answer to each case, in order. Several processes may ask at once."""
    file = answers_folder() / f"{release}.sqlite3"
    with closing(sqlite3.connect(file, timeout=120)) as kept, ExitStack() as stack:
        kept.execute("CREATE TABLE IF NOT EXISTS answers (digest TEXT PRIMARY KEY, answer BLOB)")
        servers, found = {}, []
        for start in range(0, len(cases), _BATCH):
            new = []
            for case in cases[start : start + _BATCH]:
                query = "SELECT answer FROM answers WHERE digest = ?"
                rows = kept.execute(query, [case.digest]).fetchall()
                told = json.loads(zlib.decompress(rows[0][0])) if rows else None
                if told and told.get("status") not in _BUSY:
                    found.append(told)
                    continue
                if (is_dual := case.is_dual_stack) not in servers:
                    servers[is_dual] = stack.enter_context(server_of(release, is_dual))
                found.append(answer(servers[is_dual], case))
                new.append((case.digest, zlib.compress(json.dumps(found[-1]).encode())))
            with kept:
                kept.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", new)
        return found
