"""The entropy of biological sequences, alignments and time series.

The public names are listed in ``__init__.pyi``. Each is imported when it is first used.
"""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    # Kept here, since finding a name again would take longer than measuring a short sequence.
    globals()[name] = found = _load(name)
    return found
