/* Lends the display and the controls to another program. */
#ifndef SHELL_LOAN_H
#define SHELL_LOAN_H

#include "shell/shell.h"

/* Nothing must be lent. */
void loan_begin(struct shell *shell, uint64_t asker, bool is_detached);
/* A detached loan stays while this asker is connected or this process lives. `script` may be 0. */
void loan_renew(struct shell_group *group, uint64_t asker, int script);
/* Brings the screens and the controls in line with the group's loan. */
void loan_apply(struct shell_group *group);
/* Ends a detached loan that nothing has used for a while. The manual clock must call it. */
void loan_expire(struct shell_group *group);
void loan_session_closed(struct shell_group *group, uint64_t serial);
/* Does nothing if nothing is lent. */
void loan_end(struct shell_group *group);
/* Forgets any loan, and leaves the screens as they are. */
void loan_finish(struct loan *loan);

#endif
