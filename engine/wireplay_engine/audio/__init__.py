"""Requests for sound and music. `platform/audio.py` plays them."""
