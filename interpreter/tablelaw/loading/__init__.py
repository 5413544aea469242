"""Finding files, and making an encounter of them."""
