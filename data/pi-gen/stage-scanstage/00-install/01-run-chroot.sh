#!/bin/bash -e
# Builds with the image's own compiler and libraries. A 32-bit image is for ARMv6, and what Debian's
# armhf tools build needs ARMv7.
set -o pipefail
export DEBIAN_FRONTEND=noninteractive LC_ALL=C

installed_packages() {
	dpkg-query -Wf '${db:Status-Status} ${binary:Package}\n' | sed -n 's/^installed //p' | sort
}

# apt's autoremove would keep whatever another package merely suggests.
remove_build_dependencies() {
	installed_packages | comm -13 packages-before - | xargs -r apt-get -y purge
}

main() {
	cd /usr/src/scanstage
	# A run that failed has left its list, which still tells what the image had of its own.
	[[ -s packages-before ]] || installed_packages >packages-before
	rm -f ./*.deb

	local profiles=nocheck,pkg.scanstage.noviewer
	apt-get -y --no-install-recommends --build-profiles "$profiles" build-dep ./source
	(cd source && DEB_BUILD_OPTIONS="nocheck noautodbgsym" \
		dpkg-buildpackage --build=binary --no-sign --build-profiles="$profiles")
	remove_build_dependencies

	apt-get -y --no-install-recommends --reinstall install ./*.deb
	systemctl enable scanstage.service
	usermod --append --groups scanstage "${FIRST_USER_NAME:?}"
	cd /
	rm -r /usr/src/scanstage
}

# pi-gen feeds this script to a shell's standard input, where apt could read the rest of it.
main </dev/null
