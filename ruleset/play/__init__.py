"""Games with people in them, as the terminal and the browser both need them."""
