"""Later names, for the releases before them."""
