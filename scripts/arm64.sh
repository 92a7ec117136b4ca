#!/usr/bin/env bash
# Runs a command in an AArch64 Debian under qemu-user, with this clone installed in it.
#
#     scripts/arm64.sh FOLDER warpglass run examples/saxpy.cu
#     QEMU_CPU=neoverse-v1 scripts/arm64.sh FOLDER pytest tests/compiler
#
# The first use fills FOLDER with 1.7 GB. It needs x86-64, root, Linux 6.7 and Debian's mmdebstrap, and exits 77 if one
# is missing. The emulator is registered in a namespace of the command's own, so the machine stays as it was. /tmp and
# the clone are shared.
set -euo pipefail
root=$(realpath -m "${1:?Give a folder for the root, then a command}")
shift
clone=$(realpath "$(dirname "$0")/..")
packages=/usr/local/lib/python3.11/dist-packages
namespace=(unshare --user --map-root-user --mount)

lacks() {
    echo "arm64.sh: this needs $1" >&2
    exit 77
}

pip_install() {
    python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --no-warn-conflicts \
        --no-compile --upgrade --only-binary=:all: --python-version=3.11 "$@"
}

# Everything is only unpacked, which needs no emulation.
fill_root() {
    [ "$(id -u)" = 0 ] || lacks "root, to fill $root"
    command -v mmdebstrap >/dev/null || lacks "mmdebstrap"
    # g++ is the cross compiler, which makes the same code many times faster than an emulated one.
    [ -e "$root/usr/bin/python3" ] || mmdebstrap --quiet --variant=extract --architectures=amd64,arm64 \
        --include=bash,dash,grep,sed,make,g++-aarch64-linux-gnu \
        --include={coreutils,python3,libpython3-dev,libstdc++6,libasan8}:arm64 bookworm "$root"
    for tool in "$root"/usr/bin/aarch64-linux-gnu-*; do
        ln -sf "${tool##*/}" "$root/usr/bin/${tool##*/aarch64-linux-gnu-}"
    done
    # Before version 8, qemu keeps a record of every page that is reserved, and `check` reserves terabytes.
    [ -e "$root/qemu/usr/bin/qemu-aarch64" ] ||
        mmdebstrap --quiet --variant=extract --include=qemu-user trixie "$root/qemu"

    pip_install --platform=manylinux2014_aarch64 --platform=manylinux_2_{24,26,27,28,34}_aarch64 \
        --target="$root$packages" "$clone" hypothesis pytest pytest-timeout
    rm -r "$root$packages/warpglass"
    sed -i '1s|.*|#!/usr/bin/python3|' "$root$packages"/bin/{warpglass*,pytest}
    # cicc, which writes the PTX, and ptxas are this machine's too.
    pip_install --no-deps --target="$root/x86-64" \
        $(cd "$root$packages" && ls -d nvidia_{cuda_nvcc,nvvm}-*.dist-info | sed 's/-/==/; s/.dist-info//')
    for tool in bin/ptxas nvvm/bin/cicc; do
        mv "$root/x86-64/nvidia/cu13/$tool" "$root$packages/nvidia/cu13/$tool"
    done
    rm -r "$root/x86-64"
    touch "$root/installed"
}

[ "$(uname -m)" = x86_64 ] || lacks "an x86-64 machine"
"${namespace[@]}" mount -t binfmt_misc none /proc/sys/fs/binfmt_misc 2>/dev/null ||
    lacks "user namespaces in which binfmt_misc can be mounted (Linux 6.7)"
[ -e "$root/installed" ] || fill_root
echo "$clone/src" >"$root$packages/warpglass.pth"

# qemu's own choice has every extension, and is much slower.
export QEMU_CPU=${QEMU_CPU:-neoverse-n1} root clone packages
exec "${namespace[@]}" bash -ec '
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    sed "s|:/usr/|:$root/qemu/usr/|" "$root/qemu/usr/share/qemu/binfmt.d/qemu-aarch64.conf" \
        >/proc/sys/fs/binfmt_misc/register
    for folder in /dev /proc /sys /tmp "$clone"; do
        mkdir -p "$root$folder" && mount --rbind "$folder" "$root$folder"
    done
    exec chroot "$root" /usr/bin/env --chdir="$clone" PATH="$packages/bin:/usr/bin:/bin" "$@"' arm64 "$@"
