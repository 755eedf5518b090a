"""What a span is counted as: tools, credentials, languages and phrases."""
