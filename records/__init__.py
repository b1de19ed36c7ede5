"""The data that packages share, its files, and the user's error."""
