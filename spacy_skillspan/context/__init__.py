"""How a span is asked for: its section, its need and its years."""
