"""What Redis holds of blocks, bans and reports, with one file for each."""
