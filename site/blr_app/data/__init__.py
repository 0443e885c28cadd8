"""Where a figure's rows come from: scenarios, typed points, the user's tables, saved work."""
