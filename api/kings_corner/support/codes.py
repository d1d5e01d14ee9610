"""The error codes that this subject adds, by their HTTP status."""

MEANINGS = {
    409: {
        "no_seat_token": "A bot's seat, or a user's, has no token to replace.",
    },
}
