#!/usr/bin/env bash
# Unpacks Debian's arm64 builds of the core's libraries into the folder that is given, unless they
# are there. apt works on lists of its own, so the system gains no architecture and no package.
set -euo pipefail

root=$(realpath -m "$1")

# The C and C++ libraries come with the cross compiler. Those that are only headers are the host's.
packages=(
    libfmt-dev libfmt9 libprotobuf-dev libprotobuf32 libtomlplusplus-dev libtomlplusplus3
    libhwy-dev libhwy1 libtbb-dev libtbb12 libtbbbind-2-5 libtbbmalloc2
    libxxhash-dev libxxhash0 libzstd-dev libzstd1 zlib1g liblua5.4-dev liblua5.4-0
)

# Generated code must match its library, so an upgrade of the host's protoc renews the root.
contents="${packages[*]} $(protoc --version)"
if [[ -f $root/contents && $(<"$root/contents") == "$contents" ]]; then
    exit 0
fi

echo "Unpacking Arm libraries into $root" >&2
mkdir -p "$(dirname "$root")"
work=$(mktemp -d "$root.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,cache,root}
touch "$work/status"
cd "$work"

apt=(apt-get -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 "-oAPT::Sandbox::User=$(id -un)"
    "-oDir::State::Lists=$work/lists" "-oDir::State::status=$work/status" "-oDir::Cache=$work/cache")
"${apt[@]}" update >&2
"${apt[@]}" download "${packages[@]}" >&2
for package in ./*.deb; do
    dpkg -x "$package" root
done

echo "$contents" >root/contents
rm -rf "$root"
mv root "$root"
