"""Text, buttons, bars and panels that are laid out on the screen."""
