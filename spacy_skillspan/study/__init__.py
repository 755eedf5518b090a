"""The paper's study: a grid of training runs, and a report on them."""
