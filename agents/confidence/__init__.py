"""The chance that an answer is right, fitted from token probabilities and evidence."""
