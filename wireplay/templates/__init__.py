"""What new projects are made from."""
