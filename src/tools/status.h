#ifndef TOOLS_STATUS_H
#define TOOLS_STATUS_H

enum exit_status {
	EXIT_DONE,
	EXIT_REFUSED,
	EXIT_USAGE,
	EXIT_UNREACHABLE,
};

#endif
