# shellcheck shell=bash
# What the scripts that build packages share. Each sets $top to the root of the source tree first.

build=${SCANSTAGE_BUILD:-${top?}/build}

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# unpack_release FOLDER: what `make dist` would release, so that a file in no build.am is missed.
unpack_release() {
	[[ -f $build/Makefile ]] || die "$build is not configured: run ./run build first"
	local name=source-of-packages-$$
	make -s -C "$build" dist distdir="$name" GZIP_ENV=--fast >&2
	rm -rf "$1"
	mkdir -p "$1"
	tar -xf "$build/$name.tar.gz" --strip-components=1 -C "$1"
	rm "$build/$name.tar.gz"
}
