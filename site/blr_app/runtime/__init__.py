"""How the page reaches the app: the worker's entry, the wire and the build's tour."""
