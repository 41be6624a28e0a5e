"""The default limits on a user's file. The settings can change them."""

MAX_ROWS = 200_000
MAX_UNPACKED_BYTES = 256 * 2**20
