"""Printers of the IR. They decide nothing about what a graph means."""
