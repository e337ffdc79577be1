"""These have moved to numbering.py and ids.py."""

from seqentropy.alignment.ids import name_of as name_of
from seqentropy.alignment.ids import unversioned as unversioned
from seqentropy.alignment.numbering import Numbering as Numbering
