"""The theme and the widgets that all panels use."""
