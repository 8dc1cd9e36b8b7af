"""The assembly: menus, docking, dialogs and the main loop."""
