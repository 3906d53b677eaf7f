"""A person races an agent through a world, with the same luck."""

import secrets
from dataclasses import dataclass
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from rlplay.playing.race import Race, Runner
from rlplay.rules.grid import ARROWS
from rlplay.text import number, printable
from rlplay.training.run import Run
from rlplay.tui.base import BaseScreen
from rlplay.tui.canvas import Canvas, Line, fitted
from rlplay.tui.dialogs import plain
from rlplay.tui.grid_view import DIRECTION_KEYS, GridPicture, GridView
from rlplay.tui.play.choices import Choices, Label

_TRAIL = 12  # steps
_TICK = 0.12  # seconds between the agent's steps, once it is running alone
_VERDICTS = {1: "You win this race.", 0: "A dead heat.", -1: "The agent wins this race."}


class Track(GridView):
    """A click asks for a step towards the cell."""

    @dataclass
    class Aimed(Message):
        action: int

    def on_click(self, event: events.Click) -> None:
        target, here, width = self._state_under(event), self.picture.agent, self.grid.width
        if target is not None and here is not None and target != here:
            down, right = target // width - here // width, target % width - here % width
            action = 2 * (down > 0) if abs(down) > abs(right) else 1 + 2 * (right < 0)
            self.post_message(self.Aimed(action))


class Diary(Canvas):
    """A runner's last steps, for a world that has no map."""

    def __init__(self, race: Race, of_person: bool) -> None:
        super().__init__()
        self._race, self._of_person = race, of_person

    def paint(self, width: int, height: int) -> list[Line]:
        runner, layout = self._race.runners[not self._of_person], self._race.world.layout
        steps = [
            f" {layout.state_name(state)}: {layout.action_name(state, action)}, {number(pay, True)}"
            for state, action, pay in runner.steps[-height:]
        ]
        lines = [[Segment(fitted(step, width), self.pens.muted)] for step in steps]
        here = fitted(f" ▸ {layout.state_name(runner.state)}", width)
        return [*lines, [Segment(here, self.pens.accent)]][-height:]


class RaceScreen(BaseScreen):
    HELP = """
    You and the agent start in the same place and take a step each in turn. You have the same luck:
    if the third step would slip to the left for you, it would for the agent too. The agent follows
    its best actions, and neither explores nor learns.

    The higher return wins. It is the sum of the rewards, each multiplied by γ once for every step
    before it, so sooner is better.
    """
    DEFAULT_CSS = """
    RaceScreen {
        #tracks { height: 1fr; }
        #tracks.stacked { layout: vertical; }
        .runner { width: 1fr; height: 1fr; border-subtitle-color: $foreground; }
        Diary { height: 1fr; }
        #score { height: 2; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(keys, f"go({way})", "move", not way, key_display="↑→↓←")
            for way, keys in enumerate(DIRECTION_KEYS)
        ),
        Binding("n,enter", "race(1)", "new race", tooltip="Race again, with new luck"),
        Binding("r", "race(0)", "retry", tooltip="Race again, with the same luck"),
        Binding("v", "values", "values", tooltip="Show or hide the agent's values and policy"),
        Binding("z", "zoom(1)", "zoom in", show=False, tooltip="Zoom in"),
        Binding("Z", "zoom(-1)", "zoom out", show=False, tooltip="Zoom out"),
        Binding("p", "leave", show=False),
    ]

    def __init__(self, run: Run, name: str, seed: int | None = None) -> None:
        super().__init__()
        self.race = race = Race(run, secrets.randbits(32) if seed is None else seed)
        self._agent_name, self._showing_values = name, False
        self._views = [
            Track(race.world, browsable=False) if race.world.grid else Diary(race, of_person)
            for of_person in (True, False)
        ]
        self._boxes = [Vertical(view, classes="pane runner") for view in self._views]
        self._actions = Choices[str](lambda name: Label(name, ""), "pane")
        self._score = Static(id="score")
        self._steps_alone = 0

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="tracks"):
            if not self.race.world.grid:
                self._actions.border_title, self._actions.styles.width = "your action", 18
                yield self._actions
            yield from self._boxes
        yield self._score

    def on_mount(self) -> None:
        for box, title in zip(self._boxes, ("you", self._agent_name), strict=True):
            box.border_title = plain(title)
        self._ticker = self.set_interval(_TICK, self._let_agent_finish, pause=True)
        self._redraw()

    def on_resize(self, event: events.Resize) -> None:
        """One track goes above the other if that gives larger cells. A character is 1 by 2."""
        if grid := self.race.world.grid:
            across, down = event.size.width / 2 / grid.width, (event.size.height - 4) / grid.height
            stacked = min(across, down / 2) > min(across / 2, down) and event.size.height >= 20
            self.query_one("#tracks").set_class(stacked, "stacked")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.race.world.grid) or action not in ("go", "values", "zoom", "magnify")

    def _redraw(self) -> None:
        race, layout = self.race, self.race.world.layout
        for view, box, runner in zip(self._views, self._boxes, race.runners, strict=True):
            if isinstance(view, Track):
                view.show(self._picture(runner))
            else:
                view.redraw()
            box.border_subtitle = f"return {number(runner.discounted)} · step {len(runner.steps)}"
        count = 0 if race.person.done else race.person.walk.action_count()
        names = [layout.action_name(race.person.state, action) for action in range(count)]
        self._actions.show(names or ["new race"], min(self._actions.index, max(0, count - 1)))
        self._score.update(self._commentary(), layout=False)
        tally = " · {} won, {} tied, {} lost".format(*race.tally) * any(race.tally)
        title = f"you v {self._agent_name} on {race.world.name}"
        self.set_heading(title, f"race {race.hand + 1} · γ {race.gamma:g}{tally}")

    def _picture(self, runner: Runner) -> GridPicture:
        recent, tables = runner.steps[-_TRAIL:], self.race.tables
        trail = {
            step.state: 1 - (len(recent) - at) / (_TRAIL + 4) for at, step in enumerate(recent)
        }
        if self._showing_values and runner is self.race.agent:
            return GridPicture(tables.values, tables.greedy, agent=runner.place, trail=trail)
        return GridPicture(agent=runner.place, trail=trail)

    def _commentary(self) -> Content:
        race = self.race
        if race.over:
            ours, theirs = (number(runner.discounted) for runner in race.runners)
            sums = " and ".join(number(runner.reward) for runner in race.runners)
            late = [
                f" {who} ran out of time."
                for who, runner in zip(("You", "The agent"), race.runners, strict=True)
                if runner.out_of_time
            ]
            return Content.assemble(
                (_VERDICTS[race.lead], "bold $accent"),
                f" Your return is {ours}, and its return is {theirs}.\n",
                (f"Without discounting: {sums}.{''.join(late)}", "$muted"),
            )
        if race.person.done:
            return Content("You have finished. The agent is still on its way…")
        if not race.person.steps:
            return Content("Collect more reward than the agent. It moves when you do.")
        state, action, pay = race.person.steps[-1]
        name = ARROWS[action] if race.world.grid else race.world.layout.action_name(state, action)
        luck = " and slipped" * race.person.slipped
        waiting = " The agent has finished." * race.agent.done
        return Content(f"You chose {printable(name)}{luck}: reward {number(pay, True)}.{waiting}")

    def action_go(self, action: int) -> None:
        if not self.race.person.done:
            self.race.move(action)
            if self.race.person.done:
                self._steps_alone = 0
                self._ticker.resume()
            self._redraw()

    def _let_agent_finish(self) -> None:
        """It speeds up, in case it is lost."""
        self._steps_alone += 1
        for _ in range(min(2000, round(1.15 ** min(self._steps_alone, 60) / 2 + 0.5))):
            self.race.move_agent()
        if self.race.over:
            self._ticker.pause()
        self._redraw()

    def on_choices_picked(self, picked: Choices.Picked) -> None:
        if self.race.person.done:
            self.action_race(1)
        else:
            self.action_go(picked.index)

    def on_track_aimed(self, aimed: Track.Aimed) -> None:
        self.action_go(aimed.action)

    def action_zoom(self, way: int) -> None:
        for track in self.query(Track):
            track.action_zoom(way)

    def action_magnify(self) -> None:
        self.maximized = None if self.maximized else self._boxes[0]

    def action_leave(self) -> None:
        self.action_back()

    def action_race(self, hands_on: int) -> None:
        self._ticker.pause()
        self.race.start(self.race.hand + hands_on)
        self._redraw()

    def action_values(self) -> None:
        self._showing_values = not self._showing_values
        self._redraw()
