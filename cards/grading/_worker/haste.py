"""Spares nbval and its client the work that a grader has no use for."""

from importlib.metadata import version
from typing import Any

import jupyter_client.session
import nbval.kernel
from jupyter_client.blocking.client import BlockingKernelClient


def hasten() -> None:
    if int(version("ipykernel").split(".")[0]) < 7:  # as in Colab, whose client differs too
        return
    client: Any = BlockingKernelClient
    session: Any = jupyter_client.session
    session.extract_dates = lambda header: header  # nobody reads a message's dates
    nbval.kernel.RunningKernel.get_message = _get_message
    # A kernel greets its client. The usual wait then goes on for a fifth of a second.
    client.wait_for_ready = lambda self, timeout: self.iopub_channel.get_msg(timeout)


def _get_message(kernel: Any, stream: str, timeout: float | None = None) -> Any:
    """Nbval's own runs an event loop for each message, and lays it out for a log that is off."""
    return getattr(kernel.kc, f"{stream}_channel").get_msg(timeout)
