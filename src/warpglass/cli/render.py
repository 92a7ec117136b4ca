"""`warpglass render`."""

import enum
import importlib.util
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from warpglass.cli import arguments, messages, output_kinds, outputs
from warpglass.errors import WarpglassError

if TYPE_CHECKING:
    from warpglass.graphics import Statistics


class Cull(enum.StrEnum):
    none = "none"
    back = "back"
    front = "front"


class Up(enum.StrEnum):
    y = "y"
    z = "z"


def render(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="An OBJ, glTF, GLB, PLY or STL file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="IMAGE.png", help="Write the picture here.")],
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels, up to 8192 each way.")] = "1280x720",
    html_file: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Also write a page on what each stage did.")
    ] = None,
    shader: Annotated[
        str | None, typer.Option(metavar="NAME", help="unlit, flat, phong, textured, or a .cu file of your own.")
    ] = None,
    cull: Annotated[Cull | None, typer.Option(help="Faces to drop. By default, the backs of closed meshes.")] = None,
    azimuth: Annotated[float, typer.Option(metavar="DEGREES", help="How far round the camera is.")] = 30,
    elevation: Annotated[float, typer.Option(metavar="DEGREES", help="How far up the camera is.")] = 20,
    up: Annotated[Up | None, typer.Option(help="The model's vertical axis. By default z for STL, else y.")] = None,
    device: arguments.Device = None,
    hardware: Annotated[bool, typer.Option("--hardware", help="Draw on a real GPU.")] = False,
) -> None:
    """Draw a 3D model with a graphics pipeline whose stages are CUDA kernels."""
    if not all(map(importlib.util.find_spec, ("trimesh", "PIL", "mapbox_earcut"))):
        raise WarpglassError("render needs more packages; install them with: pip install 'warpglass[graphics]'")
    if hardware and device:
        raise WarpglassError("--device names a virtual GPU, so it cannot go with --hardware")
    width, height = _parse_size(size, output)
    if output.suffix.lower() != ".png":
        raise WarpglassError(f"cannot write {output}: the picture is a PNG, so its name must end in .png")
    files = outputs.Outputs(
        {"--output": (output, output_kinds.PNG), "--html": (html_file, output_kinds.HTML)}, [model_file]
    )

    from warpglass.graphics import Camera, Target
    from warpglass.graphics.models import model, page
    from warpglass.graphics.models.renderer import Renderer
    from warpglass.host.device import Device
    from warpglass.report.wording import printable

    warnings: list[str] = []

    def warn(message: str) -> None:
        if message not in warnings:
            warnings.append(message)
            messages.tell(f"warning: {printable(message)}")

    z_is_up = up == Up.z if up else model_file.suffix.lower() == ".stl"
    loaded = model.load(model_file, warn, z_is_up=z_is_up)
    files.protect(loaded.assets)
    camera = Camera.framing(loaded.outline, width / height, azimuth, elevation)
    gpu = Device.hardware() if hardware else Device(device)
    renderer = Renderer(gpu, loaded, camera, shader, cull)
    target = Target(gpu, width, height, inspect=html_file is not None)
    renderer.draw(target)
    counts = target.statistics()
    if counts.fragments_written == 0:
        warn(f"{model_file}: nothing of the model can be seen")

    def stages_page() -> str:
        wireframe = Target(gpu, width, height)
        renderer.draw_wireframe(wireframe)
        return page.render(model_file.name, target, wireframe, warnings)

    files.write({"--output": lambda: page.png(target.numpy()), "--html": stages_page})
    messages.tell(f"wrote {output} ({width}x{height}): {_summary(counts)}")


def _parse_size(size: str, output: Path) -> tuple[int, int]:
    from warpglass.graphics.target import MOST_PIXELS_ACROSS

    sides = re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", size)
    if not sides or not all(1 <= int(side) <= MOST_PIXELS_ACROSS for side in sides.groups()):
        raise WarpglassError(
            f"cannot draw {output} at --size {size}: give WxH, such as 1280x720, "
            f"with each side from 1 to the limit of {MOST_PIXELS_ACROSS}"
        )
    return int(sides[1]), int(sides[2])


def _summary(counts: "Statistics") -> str:
    fates = {
        "NaN or infinite": counts.not_finite,
        "outside the view": counts.outside_frustum,
        "degenerate": counts.degenerate,
        "culled by facing": counts.culled_by_facing,
        "between pixel centres": counts.between_pixels,
        "clipped": counts.clipped,
    }
    drawn = f"drew {counts.primitives_rasterised:,} of {counts.primitives:,} primitives"
    return "; ".join([drawn, *(f"{count:,} {fate}" for fate, count in fates.items() if count)])
