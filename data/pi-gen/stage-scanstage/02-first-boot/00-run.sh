#!/bin/bash -e
# At the first boot, cloud-init may rename the user, reset their groups and start the login prompt,
# which stops the daemon. ENABLE_CLOUD_INIT=0 still leaves it installed.

mkdir -p "${ROOTFS_DIR:?}/etc/cloud"
touch "$ROOTFS_DIR/etc/cloud/cloud-init.disabled"
