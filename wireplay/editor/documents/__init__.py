"""Open files, their history and their safety. No drawing."""
