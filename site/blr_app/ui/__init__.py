"""What views are drawn with: the figure, charts, controls and wording."""
