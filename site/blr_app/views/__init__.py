"""One module for each view: `draw(analysis, canvas)` draws what it is handed, and no more."""
