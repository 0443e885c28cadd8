"""What the data say about a model's assumptions."""
