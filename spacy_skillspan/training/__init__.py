"""Training, distillation and export. Most of this needs the `train` extra."""
