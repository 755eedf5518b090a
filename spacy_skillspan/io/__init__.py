"""Reading postings from the files that people have, and writing results."""
