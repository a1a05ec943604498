"""Invented meetings, and ways to write them down."""

from storyreel.core.speech import Speech

SCRIPT = [
    ("Ana Ruiz", "Good morning everyone, can you hear me?"),
    ("Ben Okafor", "Yes."),
    ("Ana Ruiz", "The first agenda item is the venue for the autumn concert."),
    ("Ben Okafor", "The town hall has raised its evening rent by a third since the spring concert."),
    ("Ben Okafor", "Ticket sales covered the old rent, but they would not cover the new rent."),
    ("Chloé Marchand", "How many seats does the chapel have?"),
    ("Ben Okafor", "About two hundred seats, counting the gallery."),
    ("Chloé Marchand", "I think we should move the autumn concert to the chapel."),
    ("Dev Patel", "No, I don't think so, the chapel has no ramp for wheelchairs."),
    ("Ben Okafor", "Yeah, that's a good idea."),
    ("Ben Okafor", "The school can lend us a folding ramp for the weekend of the concert."),
    ("Ana Ruiz", "Okay, let's go with the chapel for the autumn concert."),
    ("Dev Patel", "I'll send the booking form to the chapel warden by Friday."),
    ("Ana Ruiz", "Let me share my screen and put the link in the chat."),
    ("Dev Patel", "Mm-hmm."),
    ("Ana Ruiz", "The next topic is the piano tuning budget."),
    ("Dev Patel", "The piano has been tuned twice a year, and the tuner now charges double for travel."),
    ("Dev Patel", "A tuner who lives in the village has offered to look after the piano for less."),
    ("Chloé Marchand", "Has anyone heard a piano that she has tuned?"),
    ("Dev Patel", "Yes, the school piano, and the teachers are very happy with it."),
    ("Ana Ruiz", "So we have decided to hire the village tuner for one year."),
    ("Ana Ruiz", "Thank you all, see you next week."),
]


def spoken(script=SCRIPT, repeats=1, pause=0.5):
    now, said = 5.0, []
    for speaker, text in script * repeats:
        seconds = round(0.4 + 0.45 * len(text.split()), 2)
        said.append(Speech(round(now, 2), round(now + seconds, 2), speaker, text))
        now += seconds + pause
    return said


def clock(seconds, mark="."):
    minutes, thousandths = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{thousandths // 1000:02}{mark}{thousandths % 1000:03}"


def vtt(said, line="<v {}>{}</v>"):
    cues = (f"{clock(s.start)} --> {clock(s.end)}\n{line.format(s.speaker, s.text)}\n" for s in said)
    return "\n".join(["WEBVTT\n", *cues])


def write_meeting(path, script=SCRIPT, repeats=1):
    path.write_text(vtt(spoken(script, repeats)), encoding="utf-8")
    return path
