"""How a game is shown to people: its words in their language, and its look."""
