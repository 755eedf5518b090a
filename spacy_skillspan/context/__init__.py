"""A span's context: its section, whether it is required, and the years of experience asked."""
