"""From results to a report of the demand for skills. It needs the `report` extra."""
