"""What the server's child processes have in common."""

import multiprocessing
import os
import signal
import threading
import time

SECONDS_TO_CLEAN_UP = 2


def end_with_parent() -> None:
    """Also if the parent is killed. Ctrl+C reaches the parent too, which passes on SIGTERM."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            # An orderly end also stops git, and deletes what was half written.
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(SECONDS_TO_CLEAN_UP)
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
