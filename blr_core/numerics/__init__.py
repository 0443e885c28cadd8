"""Triangular factors, extended precision, special functions and seeded draws."""
