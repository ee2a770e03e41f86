#!/bin/sh
# Installs those of the named programs that are missing: with apt on Debian and
# Ubuntu, and with Homebrew on a Mac.
#
#   deploy/install.sh postgres chromium nginx
set -eu

on_path() { command -v "$1" >/dev/null 2>&1; }

any_executable() {
	for file in "$@"; do
		[ -x "$file" ] && return 0
	done
	return 1
}

# A snap cannot use the data folder. Ubuntu's chromium-browser is a script that runs one.
unconfined() {
	path=$(command -v "$1") || return 1
	case $path in */snap/bin/*) return 1 ;; esac
	! head -c 65536 "$path" | grep -q 'exec /snap/bin/'
}

installed() {
	case $1 in
	postgres) on_path initdb || any_executable /usr/lib/postgresql/*/bin/initdb /usr/pgsql-*/bin/initdb \
		/opt/homebrew/opt/postgresql*/bin/initdb /usr/local/opt/postgresql*/bin/initdb \
		/Applications/Postgres.app/Contents/Versions/*/bin/initdb ;;
	headless-shell) on_path chromium-headless-shell || installed chromium ;;
	chromium) unconfined chromium || unconfined chromium-browser || on_path google-chrome ||
		any_executable /Applications/Chromium.app/Contents/MacOS/Chromium "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" ;;
	pip) python3 -m pip --version >/dev/null 2>&1 ;;
	python-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
	nginx) on_path nginx || any_executable /usr/sbin/nginx ;;
	xvfb) on_path Xvfb || [ "$(uname)" = Darwin ] ;; # a Mac has its own display
	certutil) on_path certutil || [ "$(uname)" = Darwin ] ;; # Chromium on a Mac uses the keychain
	dokuwiki) on_path php && [ -d /usr/share/dokuwiki ] ;;
	doc-sites) [ -d /usr/share/doc/openjdk-17-doc/api ] && [ -d /usr/share/doc/python3.11/html ] ;;
	*) on_path "$1" ;;
	esac
}

apt_packages() {
	case $1 in
	postgres) echo postgresql ;;
	headless-shell) echo chromium-headless-shell ;;
	ps) echo procps ;;
	pip) echo python3-pip ;;
	gcc) echo gcc libc6-dev ;;
	curl) echo curl ca-certificates ;;
	python-venv) echo python3-venv ;;
	nginx) echo nginx-light ;;
	certutil) echo libnss3-tools ;;
	scrapy) echo python3-scrapy ;;
	dokuwiki) echo dokuwiki php-cli ;;
	doc-sites) echo openjdk-17-doc python3.11-doc ;;
	*) echo "$1" ;;
	esac
}

brew_install() {
	case $1 in
	postgres) brew install postgresql@17 ;;
	headless-shell | chromium) installed chromium || brew install --cask google-chrome ;;
	pip | python-venv) brew install python3 ;;
	*) brew install "$1" ;;
	esac
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

missing=
for program in "$@"; do
	installed "$program" || missing="$missing $program"
done
[ -z "$missing" ] && exit 0
echo "Installing:$missing" >&2

if [ "$(uname)" = Darwin ]; then
	on_path brew || { echo "Install Homebrew first: https://brew.sh" >&2; exit 1; }
	for program in $missing; do brew_install "$program"; done
elif on_path apt-get; then
	packages=$(for program in $missing; do apt_packages "$program"; done)
	as_root apt-get update -qq
	case $packages in *chromium*)
		apt-cache show chromium-headless-shell >/dev/null 2>&1 ||
			{ echo "This system's apt has no Chromium, or only a snap, as on Ubuntu. Install Google Chrome's .deb, and run this again." >&2; exit 1; } ;;
	esac
	# shellcheck disable=SC2086 # one word for each package
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages >&2
else
	echo "This system has neither apt nor Homebrew. Install these with its package manager:$missing" >&2
	exit 1
fi
