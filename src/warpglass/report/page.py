"""Fills the templates in web/ to make one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources

import jinja2
from markupsafe import Markup

from warpglass.report.wording import printable


def render(template: str, styles: Sequence[str], scripts: Sequence[str], **values: object) -> str:
    """Every value is escaped. The page's policy also forbids all requests, and any script but its own."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    style = "\n".join(map(_read, ["page.css", *styles]))
    script = "\n".join(['"use strict";', *map(_read, ["theme.js", *scripts])])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(template).render(
        style=Markup(style), script=Markup(script), script_digest=digest, **values
    )


def _read(name: str) -> str:
    return resources.files("warpglass.report").joinpath("web", name).read_text(encoding="utf-8")


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
