"""The debugger, the timeline and the profile, as panels."""
