"""The entropy of biological sequences, alignments and time series.

The public names are listed in ``_public_*.pyi``. Each is imported when it is first used.
"""

from pathlib import Path

import lazy_loader

_GETTERS = {
    name: getter
    for stub in Path(__file__).parent.glob("_public_*.pyi")
    for getter, _, names in [lazy_loader.attach_stub(__name__, str(stub))]
    for name in names
}
__all__ = sorted(_GETTERS)


def __getattr__(name: str) -> object:
    if name not in _GETTERS:
        raise AttributeError(f"seqentropy has no attribute {name}")
    globals()[name] = found = _GETTERS[name](name)
    return found
