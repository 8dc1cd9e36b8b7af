"""What the runtime is made of: loaded graphs, waiting runs, globals and the two tiers."""
