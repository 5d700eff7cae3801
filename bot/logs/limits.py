"""How much of a log is read and shown."""

MAX_LOG_BYTES = 2 * 1024**3  # after decompression; a longer log is read this far and reported as truncated
MAX_ZIP_ENTRIES = 5_000  # a tar has the same limits
MAX_ZIP_BYTES = 4 * 1024**3  # all entries together, expanded
MAX_JOBS_PER_FILE = 2_000
BLOCK_BYTES = 32 * 1024  # a longer line is matched in pieces of this size
MAX_SHOWN_CHARS = 500  # of one line
MAX_STEPS = 1_000  # beyond it the oldest steps that passed are forgotten
