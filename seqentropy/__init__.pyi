from ._public_alignments import *  # noqa: F403
from ._public_common import *  # noqa: F403
from ._public_readers import *  # noqa: F403
from ._public_reads import *  # noqa: F403
from ._public_sequences import *  # noqa: F403
from ._public_series import *  # noqa: F403
from ._public_structures import *  # noqa: F403
from ._public_tables import *  # noqa: F403
