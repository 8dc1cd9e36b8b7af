"""The small typed scalar IR that both tiers print, and the means to build it."""
