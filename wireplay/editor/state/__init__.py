"""What the panels share and act on. No drawing."""
