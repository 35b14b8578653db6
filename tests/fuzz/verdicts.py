"""The rule: an input works, or is refused in words that were written for the purpose."""

import dis
import logging
import traceback
import warnings
from pathlib import Path

import tankarena

ACCEPTED, REFUSED, FAULT = "accepted", "refused", "fault"

_PACKAGE = Path(tankarena.__file__).parent


class RefusedError(Exception):
    """The server said no, with its reason."""


class _Tracebacks(logging.Handler):
    def __init__(self):
        super().__init__()
        self.texts = []

    def emit(self, record):
        if record.exc_info or record.levelno >= logging.ERROR:
            self.texts.append(self.format(record))


def judge(reader, case):
    """Return the verdict on one input, and the account of a fault."""
    logged, loggers = _Tracebacks(), [logging.getLogger(name) for name in ("", "uvicorn")]
    for logger in loggers:
        logger.addHandler(logged)
    # Warnings are noted, since a reader might catch one that is raised.
    with warnings.catch_warnings(record=True, action="always") as warned:
        verdict, account = _attempt(reader, case)
    for logger in loggers:
        logger.removeHandler(logged)
    noise = [*logged.texts, *(f"{each.category.__name__}: {each.message}" for each in warned)]
    return (FAULT, "\n".join([account, *noise])) if noise else (verdict, account)


def _attempt(reader, case):
    try:
        reader.read(case)
    except Exception as error:
        if isinstance(error, reader.refusals) and _is_clear(error):
            return REFUSED, ""
        return FAULT, "".join(traceback.format_exception(error, limit=-4))
    return ACCEPTED, ""


def _is_clear(error):
    """Tell a refusal from a ValueError that NumPy or Python happened to raise."""
    cause = error
    while cause := cause.__context__:
        if isinstance(cause, MemoryError):  # only the cap made this a refusal
            return False
    if not str(error).strip() or isinstance(error, RefusedError):
        return bool(str(error).strip())
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    code = last.tb_frame.f_code
    is_raised = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return is_raised and Path(code.co_filename).is_relative_to(_PACKAGE)
