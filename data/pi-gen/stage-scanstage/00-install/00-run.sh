#!/bin/bash -e
# Copies the source tree that this stage is part of into the image, for the next script to build.
set -o pipefail

source=$(cd -P "$(dirname "$0")/../../../.." && pwd)
if [[ ! -f $source/debian/control || ! -d $source/src/daemon ]]; then
	echo "stage-scanstage: $source is not scanstage's source. Leave the stage where it was" \
		"in that tree, and give its path in STAGE_LIST." >&2
	exit 1
fi

# By name, since builds and pi-gen's own work folder may be in the tree too.
parts=(CHANGELOG.md LICENSE Makefile.am README.md configure.ac data debian docs include man src
	systemd tests)
copy=${ROOTFS_DIR:?}/usr/src/scanstage/source
rm -rf "$copy"
mkdir -p "$copy"
# make would take the objects of a build in the source tree for its own.
tar -c -C "$source" --exclude={'*.o','*.a','*.lo','*.la',.libs,.deps,.dirstamp} "${parts[@]}" |
	tar -x --no-same-owner -C "$copy"
