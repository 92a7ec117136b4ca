import subprocess

import pytest

from warpglass.toolchain.nvcc import include_folder


@pytest.fixture(scope="session")
def fat_binaries(tmp_path_factory):
    """What NVIDIA's own packer makes of three versions of one kernel, by name."""
    folder = tmp_path_factory.mktemp("fatbin")
    tools = include_folder().parent / "bin"
    for target in (75, 80, 100):
        text = f".version 8.8\n.target sm_{target}\n.address_size 64\n.visible .entry k() {{ {'ret; ' * 50}}}\n"
        (folder / f"{target}.ptx").write_text(text)
    subprocess.run([tools / "ptxas", "-arch=sm_80", "80.ptx", "-o", "80.cubin"], cwd=folder, check=True)
    compiled = "--image3=kind=elf,sm=80,file=80.cubin"
    ptx = [f"--image3=kind=ptx,sm={target},file={target}.ptx" for target in (75, 100, 80)]
    recipes = {
        "plain": ["--compress-mode=none", *ptx],
        "lz4": ["--compress-mode=speed", *ptx],
        "zstd": ["--compress-mode=size", compiled, *ptx],
        "compiled": [compiled],
    }
    for name, arguments in recipes.items():
        subprocess.run([tools / "fatbinary", f"--create={name}", "-64", *arguments], cwd=folder, check=True)
    return {name: (folder / name).read_bytes() for name in recipes}


@pytest.fixture(scope="session")
def object_files(fat_binaries, tmp_path_factory):
    """An object, an archive and a shared library that hold fat binaries in nvcc's sections."""
    folder = tmp_path_factory.mktemp("objects")
    members = {"whole.o": (".nv_fatbin", "plain"), "relocatable_with_a_long_name.o": ("__nv_relfatbin", "lz4")}
    for member, (section, name) in members.items():
        (folder / name).write_bytes(fat_binaries[name])
        source = f'.section {section},"a"\n.balign 64\n.incbin "{name}"\n.balign 64\n.incbin "{name}"\n'
        subprocess.run(
            ["g++", "-c", "-x", "assembler", "-", "-o", member], input=source.encode(), cwd=folder, check=True
        )
    subprocess.run(["ar", "rcs", "archive", *members], cwd=folder, check=True)
    subprocess.run(["g++", "-shared", "-Wl,-z,noexecstack", *members, "-o", "library"], cwd=folder, check=True)
    return {name: (folder / name).read_bytes() for name in ("whole.o", "archive", "library")}
