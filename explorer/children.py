"""Ends the server's child processes when the server ends."""

import multiprocessing
import os
import signal
import threading
import time

SECONDS_TO_CLEAN_UP = 2


def end_with_parent() -> None:
    """Makes this process end when its parent does, even if the parent is killed.

    Ctrl+C is ignored here, since it reaches the parent too, which passes on SIGTERM.
    """

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            # An orderly end also stops git, and deletes what was half written.
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(SECONDS_TO_CLEAN_UP)
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
