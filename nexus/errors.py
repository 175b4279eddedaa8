class ModelError(Exception):
    """A model could not do its work. The message is fit to show to a user."""
