"""Prepares the folder of frames, and the environment in which capture.c fills it."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from warpglass.cli import messages
from warpglass.cli.frames import display
from warpglass.errors import WarpglassError
from warpglass.toolchain import native, nvcc

_NAME = re.compile(r"frame-\d{5,}\.png")
_SIGNATURE_AT = 37  # of the chunk that capture.c puts after the header


@contextlib.contextmanager
def environment(folder: Path | None, most: int | None) -> Iterator[dict[str, str]]:
    """What to add to a program's, to save at most so many frames in the folder. With no folder, they are counted."""
    source = Path(__file__).with_name("capture.c")
    library = native.shared_library("libframes.so", {source.name: source.read_text()}, ["-ldl", "-l:libz.so.1"])
    with nvcc.work_folder() as work, display.private(Path(work)) as variables:
        preloaded = Path(work, library.name)  # LD_PRELOAD cannot hold a space, as the cache's path may
        preloaded.symlink_to(library)
        if folder:
            clear(folder)
        yield variables | {
            "LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {preloaded}".strip(),
            "WARPGLASS_FRAMES": str(folder.absolute()) if folder else "",
            "WARPGLASS_MAX_FRAMES": str(most or 0),
        }
    if folder and not any(folder.glob("frame-*.png")):
        messages.tell("no frame was saved: the program drew nothing in a GLUT window, or never called glutSwapBuffers")


def clear(folder: Path) -> None:
    """Make the folder, and remove an earlier run's frames, so that two runs never mix."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = sorted(path for path in folder.iterdir() if _NAME.fullmatch(path.name))
        for path in earlier:
            if not _is_ours(path):
                raise WarpglassError(f"--frames did not write {path}, and will not replace it; choose another folder")
        for path in earlier:
            path.unlink()
    except OSError as error:
        reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise WarpglassError(f"cannot save frames in {folder}: {reason}") from None


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    signature = b"tEXtSoftware\0warpglass, " + os.fsencode(path.name)  # A copy under another name is the user's.
    with path.open("rb") as file:
        return file.read(_SIGNATURE_AT + len(signature))[_SIGNATURE_AT:] == signature
