"""The default method: it learns from editors' cuts which events they keep, and which seconds around them."""

from storyreel.ranking.editor.ranker import Editor

__all__ = ["Editor"]
