"""A meeting's minutes as Markdown."""

from storyreel.core.plan import Plan
from storyreel.exports.minutes import Line, caution, sections
from storyreel.exports.summary import escape_markdown


def markdown(plan: Plan) -> str:
    """Return the minutes. They are for sending on, so they say nothing of the viewer."""
    blocks = [f"# {escape_markdown(plan.title or 'Minutes')}"]
    for heading, lines in sections(plan):
        blocks += [f"## {escape_markdown(heading)}", "\n".join(map(_item, lines))]
    return "\n\n".join(filter(None, [*blocks, caution(plan)])) + "\n"


def _item(line: Line) -> str:
    label = f"**{line.label}**" if line.is_sure else escape_markdown(line.label)
    who = ", ".join(filter(None, [label, escape_markdown(line.who)]))
    terms = (f"**{name}:** {escape_markdown(value)}." for name, value in line.terms)
    context = f"({escape_markdown(line.context)})" if line.context else ""
    said = " ".join(filter(None, [context, escape_markdown(line.text), *terms]))
    return f"{'  ' * line.is_nested}- {line.time} {': '.join(filter(None, [who, said]))}"
