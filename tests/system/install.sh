#!/bin/bash
# Installs, packs and uninstalls as a user would, and uses what was installed from outside the
# checkout. Run by `make test-install`, which sets MAKE and BUILD.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -E
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

completions() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _patchlight "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

use_installation() (
    PATH=$1/bin:$PATH
    cd "$(mktemp -d "$scratch/home.XXXX")"
    examples=("$1"/share/patchlight/scenes/*/*.movie)
    for example in "${examples[@]}"; do
        patchlight inspect "$example" >/dev/null
    done
    patchlight render "${examples[0]}" --frames 1 --size 32x24 --quality draft --quiet
    test -s out/*/frame_0001.png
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

prefix="$scratch/stage/opt/my tools"
$MAKE -s install DESTDIR="$scratch/stage" PREFIX='/opt/my tools'
use_installation "$prefix"
touch "$prefix/share/patchlight/scenes/mine.movie"
$MAKE -s uninstall DESTDIR="$scratch/stage" PREFIX='/opt/my tools'
test "$(find "$scratch/stage" -type f -printf %f)" = mine.movie

$MAKE -s deb
package=$BUILD/patchlight_$("$BUILD/patchlight" --version | cut -d ' ' -f 2)_$(dpkg --print-architecture).deb
[[ $(dpkg-deb --field "$package" Depends) == *libembree* ]]
dpkg-deb --extract "$package" "$scratch/package"
use_installation "$scratch/package/usr"
echo 'The installation and the package work.'
