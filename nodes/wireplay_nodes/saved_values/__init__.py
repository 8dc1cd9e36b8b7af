"""Between the values of graphs and the plain ones of saved data."""
