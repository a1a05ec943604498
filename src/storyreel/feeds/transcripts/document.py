"""The text of a Word document."""

import io
import zipfile
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.storage.files import read_bytes

DOCUMENT_SUFFIX = ".docx"


def read_document(path: Path) -> str:
    """Return the document's paragraphs, those in tables too, each on a line of its own."""
    from docx import Document
    from docx.oxml.ns import qn

    packed = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(packed) as archive:
            # A part is never unpacked past the size that the archive states for it.
            limits.DOCUMENT_MEGABYTES.check(sum(part.file_size for part in archive.infolist()) / 2**20, path)
        return "\n".join(paragraph.text for paragraph in Document(packed).element.body.iter(qn("w:p")))
    except StoryreelError:
        raise
    except Exception:  # A damaged archive or part raises any exception at all.
        raise StoryreelError(
            f"{path}: not a Word document that can be opened; save it again as .docx, without a password"
        ) from None
