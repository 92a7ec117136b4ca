"""Puts a report's page in a notebook cell."""

from __future__ import annotations

import html


def embed(page: str, height: int = 720) -> str:
    """HTML for `_repr_html_`. The frame keeps the page's styles and script apart from the notebook's."""
    return (
        f'<iframe title="warpglass report" sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
        f'style="width: 100%; height: {height:d}px; border: 0; resize: vertical"></iframe>'
    )
