"""The first screen."""

from rlplay.tui.base import BaseScreen


class HomeScreen(BaseScreen):
    def on_mount(self) -> None:
        self.set_heading("")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back"
