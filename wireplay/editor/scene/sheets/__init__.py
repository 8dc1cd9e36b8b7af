"""The tab of a picture, where it is sliced into frames and they are made into clips."""
