class InkError(ValueError):
    """Ink or an option that can't be used. Whatever raised it has changed nothing."""
