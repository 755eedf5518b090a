"""The torch model: the encoder, and the CRF heads on top of it."""
