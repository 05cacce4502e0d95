# shellcheck shell=bash
# Counts single tests across suites, for ./run and .ci/run. A suite reports each test on a line
# that starts with PASS:, FAIL: or SKIP:, as Automake does, or in TAP.

# tally_start FILE: results go to FILE, one a line.
tally_start() {
	tally_file=$1
	mkdir -p "$(dirname "$tally_file")"
	: >"$tally_file"
}

tally_count() {
	grep -c "^$1: " "$tally_file" || true
}

# tally NAME COMMAND...: runs a suite and shows all but its passes. A suite that reports nothing,
# or fails without saying which test did, counts as one failure.
tally() {
	local name=$1 line status=0 began=$SECONDS
	local -A seen=([PASS]=0 [FAIL]=0 [SKIP]=0)
	shift
	printf '== %s\n' "$name"
	while IFS= read -r line; do
		case $line in
		"ok "*"# SKIP"*) line="SKIP: ${line#ok }" ;;
		"ok "*) line="PASS: ${line#ok }" ;;
		"not ok "*) line="FAIL: ${line#not ok }" ;;
		ERROR:\ tests/* | XPASS:\ * | XFAIL:\ *) line="FAIL: $line" ;;
		esac
		if [[ $line =~ ^(PASS|FAIL|SKIP):\  ]]; then
			seen[${BASH_REMATCH[1]}]=$((seen[${BASH_REMATCH[1]}] + 1))
			printf '%s\n' "$line" >>"$tally_file"
		fi
		[[ $line == "PASS: "* ]] || printf '%s\n' "$line"
	done < <("$@" 2>&1 </dev/null)
	wait $! || status=$?

	if ((seen[FAIL] == 0 && (status != 0 || seen[PASS] + seen[SKIP] == 0))); then
		seen[FAIL]=1
		echo "FAIL: $name ended with status $status" | tee -a "$tally_file"
	fi
	echo "== $name: ${seen[PASS]} ok, ${seen[FAIL]} not, ${seen[SKIP]} skipped," \
		"in $((SECONDS - began)) s"
}

# tally_make NAME ARGUMENT...: make in build/, with a spare job since tests also wait.
tally_make() {
	tally "$1" make -s -C build -j"$(($(nproc) + 1))" --output-sync "${@:2}"
}

# Prints the totals, and fails if any test did.
tally_finish() {
	local failed skipped
	failed=$(tally_count FAIL)
	skipped=$(tally_count SKIP)
	grep '^FAIL: ' "$tally_file" || true
	((skipped == 0)) || echo "$skipped skipped"
	echo "$(tally_count PASS) passed, $failed failed"
	((failed == 0))
}
