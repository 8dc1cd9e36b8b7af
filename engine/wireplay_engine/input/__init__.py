"""Named actions, and the keys, mouse buttons and gamepad controls behind them."""
