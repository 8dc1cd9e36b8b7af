"""Between Python and graphs: functions and components as nodes, and graphs as actions."""
