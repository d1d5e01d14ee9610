"""The error codes that this subject adds, by their HTTP status."""

MEANINGS = {
    403: {
        "banned": "The user may take no seat and not change their profile.",
    },
    409: {
        "too_many_games": "A user may have 100 unfinished games and 100 invitations, 20 from each.",
    },
}
