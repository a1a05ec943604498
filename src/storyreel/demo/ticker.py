"""The match as a text ticker."""

from storyreel.demo.script import HALF_ON_THE_CLOCK, TEAMS, Broadcast, Moment, clock_face


def ticker(broadcast: Broadcast) -> str:
    """Return the text of the match's ticker, with the newest entry first."""
    entry = _by_the_minute if broadcast.minute_only else _by_the_second
    return "\n\n".join(entry(moment, broadcast) for moment in reversed(broadcast.moments)) + "\n"


def _by_the_second(moment: Moment, broadcast: Broadcast) -> str:
    """The wording of Dolbear's tickers."""
    ours, theirs = TEAMS[moment.side], TEAMS[1 - moment.side]
    who = f"{moment.player} ({ours.name})"
    home, away = broadcast.score(moment.period, moment.time)
    score = f"{TEAMS[0].name} {home}-{away} {TEAMS[1].name}"
    shot = "right-footed from centre of penalty area (14 yards)"
    foul = f"Foul by {who} on {moment.other} ({theirs.name})."
    text = {
        "goal": f"Goal - {moment.player}. {score}. Goal by {who} {shot}. {score}. "
        f"Assist (cross) by {moment.other} ({ours.name}) from right wing.",
        "save": f"Shot by {who} drilled {shot}, save (caught) by {theirs.keeper} ({theirs.name}).",
        "miss": f"Shot by {who} curled {shot}, missed left.",
        "booking": f"{foul} {who} booked for unsporting behaviour.",
        "sending_off": f"Sent off. {foul} {who} dismissed for serious foul play.",
    }[moment.kind]
    return f"{clock_face(moment.period, moment.time)} {text}"


def _by_the_minute(moment: Moment, broadcast: Broadcast) -> str:
    """The wording of today's tickers."""
    who = f"{moment.player} ({TEAMS[moment.side].name})"
    home, away = broadcast.score(moment.period, moment.time)
    shot = f"{who} right footed shot from the centre of the box"
    text = {
        "goal": f"Goal! {TEAMS[0].name} {home}, {TEAMS[1].name} {away}. {shot} to the bottom left corner.",
        "save": f"Attempt saved. {shot} is saved in the centre of the goal.",
        "miss": f"Attempt missed. {shot} misses to the left.",
        "booking": f"{who} is shown the yellow card for a bad foul.",
        "sending_off": f"{who} is shown the red card.",
    }[moment.kind]
    return f"{int(moment.time + (moment.period - 1) * HALF_ON_THE_CLOCK) // 60 + 1}' {text}"
