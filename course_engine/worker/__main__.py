"""Runs a kernel for a supervisor. Usage: python -m course_engine.worker (fork | once)"""

import os
import sys
import threading
import time

import psutil

from course_engine.worker.serving import do_without_a_screen, private_pipes, serve_pipes


def _leave_with(supervisor: psutil.Process) -> None:
    """End this process once the supervisor has gone.

    An endless cell must not outlive a supervisor that was killed.
    """
    while supervisor.is_running():
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    do_without_a_screen()
    if sys.argv[1] == "fork":
        from course_engine.worker.forking import serve_forks  # which only Linux can import

        serve_forks(private_pipes())
    else:
        parent = psutil.Process(int(os.environ["CARDS_SUPERVISOR"]))
        threading.Thread(target=_leave_with, args=[parent], daemon=True).start()
        serve_pipes(private_pipes())
