"""The plan as a page of Markdown."""

from pathlib import Path

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import TextExporter
from storyreel.exports.summary import clip_rows, escape_markdown, extent, headline, omissions


class MarkdownExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        return markdown(plan)


def markdown(plan: Plan) -> str:
    """Return the plan as Markdown."""
    if plan.style != "highlights":
        from storyreel.exports import meeting_notes

        return meeting_notes.markdown(plan)
    headings, rows = clip_rows(plan)
    table = [headings, ["---"] * len(headings), *([escape_markdown(cell) for cell in row] for row in rows)]
    body = f"# {escape_markdown(headline(plan))}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in table)
    return (
        body.rstrip()
        + "\n\n"
        + "\n\n".join(escape_markdown(line) for line in (f"{extent(plan)}.", *omissions(plan)))
        + "\n"
    )
