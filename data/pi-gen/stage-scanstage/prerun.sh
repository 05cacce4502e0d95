#!/bin/bash -e
if [[ ${DISABLE_FIRST_BOOT_USER_RENAME-} == 0 ]]; then
	echo "stage-scanstage: the first boot would ask for a user, and then put a login prompt in" \
		"the daemon's place. Set FIRST_USER_PASS and DISABLE_FIRST_BOOT_USER_RENAME=1." >&2
	exit 1
fi
[[ -d $ROOTFS_DIR ]] || copy_previous
