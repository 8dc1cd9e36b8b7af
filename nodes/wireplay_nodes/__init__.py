"""The node library, and the binding of graphs to components."""
