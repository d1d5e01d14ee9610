"""The error codes that this subject adds, by their HTTP status."""

MEANINGS = {
    409: {
        "too_many_blocks": "A user may block 1,000 others.",
    },
}
