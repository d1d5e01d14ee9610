"""What ratings keep in Redis: each user's rating, the board, and which users have lately met."""
