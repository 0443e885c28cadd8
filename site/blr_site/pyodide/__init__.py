"""Code that runs inside Pyodide, during the build or in the browser. Standard library only."""
