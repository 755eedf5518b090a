"""From files to rows and postings."""
