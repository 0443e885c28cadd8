"""The steps that turn the sources into a static site."""
