"""From a checked graph to the IR. The meaning of each form of the language is written here."""
