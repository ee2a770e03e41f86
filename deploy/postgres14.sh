#!/bin/sh
# Puts Postgres 14 from conda-forge at the given path, as the tests' second version.
set -eu

prefix=$1
# Under root, Postgres runs as another account, which may be unable to enter the checkout.
if [ "$(id -u)" = 0 ]; then
	prefix=/opt/swarmtab-postgres14
	umask 022
fi
[ -x "$prefix/bin/initdb" ] || micromamba create -q -y -p "$prefix" -c conda-forge postgresql=14
if [ "$prefix" != "$1" ]; then
	mkdir -p "$(dirname "$1")"
	ln -sfn "$prefix" "$1"
fi
