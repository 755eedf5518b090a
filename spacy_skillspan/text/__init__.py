"""From a string to words and sentences, in plain Python."""
