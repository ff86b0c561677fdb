"""The transport, the sound and the Playback menu."""

from dctw_gui.gui.players.speaker import Speaker
from dctw_gui.gui.players.transport import Transport
from dctw_gui.gui.state.clock import SPEEDS
from dctw_gui.gui.window import Window

RANK = 35


def install(window: Window) -> None:
    session, clock = window.session, window.session.clock
    Speaker(session)
    window.bottom.addWidget(Transport(session))

    def change_speed(steps: int) -> None:
        clock.set_speed(SPEEDS[max(0, min(SPEEDS.index(clock.speed) + steps, len(SPEEDS) - 1))])

    def pass_pace() -> None:
        ids = [entry.id for entry in session.shown if session.sync.joins(entry.id) or not session.sync.run]
        session.set_pace(ids[(ids.index(str(session.sync.pace)) + 1) % len(ids)])

    for text, action, key in (
        ("Play or pause", clock.toggle, "Space"),
        ("One frame back", lambda: session.step(-1), "Left"),
        ("One frame on", lambda: session.step(1), "Right"),
        ("One second back", lambda: clock.seek(clock.seconds - 1), "Shift+Left"),
        ("One second on", lambda: clock.seek(clock.seconds + 1), "Shift+Right"),
        ("To the start", lambda: clock.seek(clock.span[0]), "Home"),
        ("To the end", lambda: clock.seek(clock.span[1]), "End"),
        ("Slower", lambda: change_speed(-1), "["),
        ("Faster", lambda: change_speed(1), "]"),
        ("Normal speed", lambda: clock.set_speed(1.0), "Ctrl+Home"),
        ("Let the next recording set the pace", pass_pace, "P"),
    ):
        window.add_action("Playback", text, action, key, enabled=lambda: session.shown)
    window.menu("Playback").addSeparator()
    window.add_action(
        "Playback", "Loop", lambda: clock.set_looping(not clock.looping), "L", checked=lambda: clock.looping
    )
    window.add_action(
        "Playback", "Mute", lambda: session.set_muted(not session.muted), "M", checked=lambda: session.muted
    )
    window.add_action(
        "Playback",
        "Play aligned",
        lambda: session.set_aligned(not session.aligned),
        "A",
        enabled=lambda: session.run,
        checked=lambda: session.sync.run,
    )
