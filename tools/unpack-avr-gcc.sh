#!/bin/sh
# Unpacks the avr-gcc of another Debian release into a folder, and installs nothing:
#
#     unpack-avr-gcc.sh trixie FOLDER        gives FOLDER/usr/bin/avr-gcc
#
# The packages come from the mirror that this machine uses. Their programs need their own release's
# C library, so that is unpacked too, and patchelf points them at it.
set -eu

suite=$1
mkdir -p "$2"
root=$(cd "$2" && pwd)
work=$root/apt
mkdir -p "$work/lists/partial" "$work/archives/partial"

# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
if [ -z "$mirror" ]; then
    echo "apt knows no Debian mirror; run apt-get update, or name your own compilers:" >&2
    echo "    make compilers COMPILERS='avr-gcc /path/to/avr-gcc'" >&2
    exit 1
fi
echo "deb $mirror $suite main" > "$work/sources.list"

private_apt() {
    apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=- \
        -o Dir::State::lists="$work/lists" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}

cd "$work"
private_apt update
private_apt download gcc-avr binutils-avr avr-libc libc6
for package in ./*.deb; do
    dpkg -x "$package" "$root"
done
cd "$root"
rm -rf "$work"

loader=$(find "$root/usr/lib" -type f -name 'ld-linux*' | head -n 1)
find usr/bin usr/lib/avr/bin usr/lib/gcc -type f -perm -u+x | while read -r program; do
    if patchelf --print-interpreter "$program" >/dev/null 2>&1; then
        patchelf --set-interpreter "$loader" "$program"
        patchelf --force-rpath --set-rpath "$(dirname "$loader")" "$program"
    fi
done
usr/bin/avr-gcc --version | head -n 1
