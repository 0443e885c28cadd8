"""The working, the checking of answers, and exercises."""
