/* Lends the display and the controls to another program. */
#ifndef SHELL_LOAN_H
#define SHELL_LOAN_H

#include "shell/shell.h"

/* Brings the screens and the controls in line with the group's loan. */
void loan_apply(struct shell_group *group);
/* Does nothing if nothing is lent. */
void loan_end(struct shell_group *group);

#endif
