"""Ink in, symbols out. No socket, no clock, no asyncio. `public.py` lists the names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inkmatch.public import *  # noqa: F403
else:
    # On first use, so that a program that only wants `inkmatch.limits` doesn't pay for numpy.
    def __getattr__(name):
        return getattr(import_module("inkmatch.public"), name)

    def __dir__():
        return __getattr__("__all__")
