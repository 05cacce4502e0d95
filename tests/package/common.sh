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

# Prints a digest of the names and contents of all that is under a folder.
digest_of_tree() (
	cd "$1" && find . -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum
)

# unpack ROOT ARCHIVE...: as dpkg would on a merged /usr, but with links that stay inside ROOT.
unpack() {
	local into=$1 archive link
	rm -rf "$into"
	for link in bin lib sbin; do
		mkdir -p "$into/usr/$link"
		ln -s "usr/$link" "$into/$link"
	done
	for archive in "${@:2}"; do
		dpkg-deb --fsys-tarfile "$archive" | tar -x --keep-directory-symlink -C "$into"
	done
	find "$into" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$into$(readlink "$link")" "$link"
	done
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

# build_packages FOLDER COMMAND: runs COMMAND in a released tree, to leave the .debs in FOLDER,
# unless those there were made from the same sources.
build_packages() (
	out=$1
	mkdir -p "$out"
	exec 9>"$out/lock"
	flock 9
	unpack_release "$out/source"
	digest=$(digest_of_tree "$out/source")
	if [[ ! -f $out/digest || $(<"$out/digest") != "$digest" ]]; then
		rm -f "$out"/{digest,*.deb,*.changes,*.buildinfo}
		say "building the packages, with the log in $out/log"
		if ! (cd "$out/source" && "$2") >"$out/log" 2>&1; then
			tail -n 40 "$out/log" >&2
			die "the packages did not build"
		fi
		echo "$digest" >"$out/digest"
	fi
	rm -rf "$out/source"
)

# quick_build [OPTION...]: the tests have run already, and nobody debugs these packages.
quick_build() {
	unset MAKEFLAGS MAKELEVEL
	PATH=/usr/lib/ccache:$PATH CCACHE_BASEDIR=$PWD DEB_CFLAGS_STRIP=-g \
		DEB_BUILD_OPTIONS="nocheck noautodbgsym terse parallel=$(nproc)" \
		dpkg-buildpackage --build=binary --no-sign --no-pre-clean --build-profiles=nocheck "$@"
}
