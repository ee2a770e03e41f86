#!/bin/sh
# Puts Node 22 or newer, with its npm, in DIR/bin. The tests and linters need it, and Debian and Ubuntu ship an older one.
# It takes the Node on PATH if that will do, then conda-forge's if micromamba is installed, and else the Node project's own.
#
#   deploy/node22.sh DIR
set -eu

dir=$1
releases=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/latest-v22.x

download() {
	"$(dirname "$0")/install.sh" curl
	platform=$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	curl -fsSL -o "$work/sums" "$releases/SHASUMS256.txt"
	grep -e "-$platform\.tar\.gz\$" "$work/sums" >"$work/sum" || { echo "Node 22 has no build for $platform. Put Node 22 on PATH." >&2; exit 1; }
	archive=$(awk '{print $2}' "$work/sum")
	curl -fsSL -o "$work/$archive" "$releases/$archive"
	(cd "$work" && if command -v sha256sum >/dev/null; then sha256sum -c sum; else shasum -a 256 -c sum; fi) >&2
	mkdir -p "$dir"
	tar -xzf "$work/$archive" -m --no-same-owner --strip-components 1 -C "$dir"
}

if command -v npm >/dev/null && [ "$(node -p 'parseInt(process.versions.node)')" -ge 22 ]; then
	mkdir -p "$dir/bin"
	ln -sf "$(command -v node)" "$(command -v npm)" "$dir/bin"
elif command -v micromamba >/dev/null; then
	micromamba create -q -y -p "$dir" -c conda-forge nodejs=22
else
	download
fi
