"""Making a trained pipeline fit to hand out: export, model card and wheels."""
