"""The `skillspan` command. Each subcommand imports its work late, so that `--help` is quick."""
