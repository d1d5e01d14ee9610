"""The error codes that this subject adds, by their HTTP status."""

MEANINGS = {
    401: {
        "token_expired": "The JWT has expired. Get a new one and repeat the request.",
    },
    503: {
        "sign_in_unavailable": "The sign-in service's keys cannot be fetched just now.",
    },
}
