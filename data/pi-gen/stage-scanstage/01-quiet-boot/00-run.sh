#!/bin/bash -e
# Keeps the firmware and the kernel off the screen. Running it again changes nothing.

boot=${ROOTFS_DIR:?}/boot/firmware
for file in cmdline.txt config.txt; do
	if [[ ! -f $boot/$file ]]; then
		echo "stage-scanstage: there is no $boot/$file. This stage comes after stage2," \
			"on bookworm or later." >&2
		exit 1
	fi
done

# Raspberry Pi OS's first boot takes "quiet" away again unless it finds "splash".
QUIET=(quiet splash loglevel=3 logo.nologo vt.global_cursor_default=0)

# The firmware reads only the first line of cmdline.txt.
quieten_kernel() {
	local words word wanted kept=()
	read -ra words < <(tr -d '\r' <"$1" && echo)
	for word in "${words[@]}"; do
		for wanted in "${QUIET[@]}"; do
			[[ ${word%%=*} != "${wanted%%=*}" ]] || continue 2
		done
		[[ $word != console=tty1 ]] || word=console=tty3
		kept+=("$word")
	done
	echo "${kept[*]} ${QUIET[*]}" >"$1"
}

# The file may end in a section for one model, so the setting gets an [all] of its own.
quieten_firmware() {
	local mark='# scanstage: no rainbow square'
	grep -qF "$mark" "$1" || printf '\n[all]\n%s\ndisable_splash=1\n' "$mark" >>"$1"
}

quieten_kernel "$boot/cmdline.txt"
quieten_firmware "$boot/config.txt"

# A login prompt would show until the first frame. The other consoles keep theirs.
on_chroot <<<'systemctl disable getty@tty1.service'
