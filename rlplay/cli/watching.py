"""`rlplay`, which opens the app."""


def home() -> None:
    """Open the app."""
    from rlplay.tui.app import open_app

    open_app()
