#!/bin/bash
# Installs, packs and uninstalls as a user would, and uses what was installed from outside the
# checkout. Run by `make test-install`, which sets MAKE, BUILD, BLENDER and PYTHON. With the
# word `clone`, it builds and installs a clone of the last commit instead.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -E
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Blender's own cube, lamp and camera, for two frames.
"$BLENDER" --background --factory-startup -noaudio --python-exit-code 1 --python-expr '
import bpy, sys
bpy.context.scene.frame_end = 2
bpy.context.scene.view_settings.view_transform = "Standard"
bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])' -- "$scratch/cube.blend" >/dev/null
"$PYTHON" scenes/walker/model.py "$scratch/walker.glb"
[[ $BLENDER != */* ]] || BLENDER=$(realpath -s "$BLENDER")

# Its first frame must show something: it is neither empty nor of one colour.
render() {
    patchlight render "$@" --frames 1 --size 32x24 --quality draft --quiet -o frame.png
    test "$(ffmpeg -v error -i frame.png -f rawvideo -pix_fmt gray - | od -An -tu1 -w1 | sort -u | wc -l)" -gt 8
    rm frame.png
}

completions() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _patchlight "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

use_installation() (
    PATH=$1/bin:$PATH
    cd "$(mktemp -d "$scratch/home.XXXX")"
    export XDG_CACHE_HOME=$PWD/cache
    examples=("$1"/share/patchlight/scenes/*/*.movie)
    for example in "${examples[@]}"; do
        patchlight inspect "$example" >/dev/null
    done
    render "${examples[0]}"
    render "$scratch/walker.glb"
    render "$scratch/cube.blend" --blender "$BLENDER" --strict
    [[ $(zip -sf "$1/share/patchlight/patchlight-blender.zip") == *patchlight/exporter/shot.py* ]]
    test -s "$1/share/doc/patchlight/CHANGELOG.md"

    manual=$(zcat -f "$1"/share/man/man1/patchlight.1* | groff -man -ww -Tascii -P-cbou 2>warnings)
    test ! -s warnings
    for name in $(patchlight --help | awk '/^  [^ ]/ { print $1 }'); do
        grep -qE -- "^ +$name( |\$)" <<<"$manual"
    done
    grep -q 'Render frames' <<<"$manual"

    . "$1/share/bash-completion/completions/patchlight"
    test "$(completions patchlight ren)" = render
    test "$(completions patchlight render a.movie --res)" = --resume
    test "$(completions patchlight render --quality f)" = final
    test -z "$(completions patchlight check --res)"
)

if [[ ${1-} == clone ]]; then
    git clone -q "file://$PWD" "$scratch/clone"
    $MAKE -s -C "$scratch/clone" install BUILD=build PREFIX="$scratch/local" >/dev/null
    rm -rf "$scratch/clone"
    use_installation "$scratch/local"
    echo 'The installation from a clone works.'
    exit
fi

prefix="$scratch/stage/opt/my tools"
$MAKE -s install DESTDIR="$scratch/stage" PREFIX='/opt/my tools'
use_installation "$prefix"
touch "$prefix/share/patchlight/scenes/mine.movie"
$MAKE -s uninstall DESTDIR="$scratch/stage" PREFIX='/opt/my tools'
test "$(find "$scratch/stage" -type f -printf %f)" = mine.movie

$MAKE -s deb
package=$BUILD/patchlight_$("$BUILD/patchlight" --version | cut -d ' ' -f 2)_$(dpkg --print-architecture).deb
[[ $(dpkg-deb --field "$package" Depends) == *libembree* ]]
[[ $(dpkg-deb --field "$package" Suggests) == blender* ]]
dpkg-deb --extract "$package" "$scratch/package"
use_installation "$scratch/package/usr"
echo 'The installation and the package work.'
