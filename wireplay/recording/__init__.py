"""Recording a play, replaying it, and going back in it."""
