"""Training the dialect models and the dialect identifier."""
