"""From a model and data to a posterior, its evidence and its predictions."""
