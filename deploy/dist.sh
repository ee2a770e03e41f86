#!/bin/sh
# Builds the release archives and their checksums into dist/. Run it as `make dist`.
#
#   VERSION    is stamped into the binary and names the archives.
#   PLATFORMS  lists the targets, such as "linux/amd64 darwin/arm64".
set -eu
cd "$(dirname "$0")/.."

version=${VERSION:-$(sed -n 's/^var release = "\(.*\)"$/\1/p' cmd/swarmtab/version.go)}
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
	os=${platform%/*} arch=${platform#*/}
	name=swarmtab-$version-$os-$arch
	rm -rf "dist/$name"
	mkdir -p "dist/$name/deploy"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -tags nomsgpack -trimpath -ldflags "-s -w -X main.release=$version" -o "dist/$name/swarmtab" ./cmd/swarmtab
	cp -R README.md docs "dist/$name"
	cp deploy/install.sh deploy/nginx.conf deploy/swarmtab.service "dist/$name/deploy"
	tar -C dist -czf "dist/$name.tar.gz" "$name"
	rm -r "dist/$name"
	echo "dist/$name.tar.gz"
done
cd dist && shasum -a 256 "swarmtab-$version"-*.tar.gz >SHA256SUMS
