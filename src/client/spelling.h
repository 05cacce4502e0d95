#ifndef CLIENT_SPELLING_H
#define CLIENT_SPELLING_H

/* Both return a copy of the text, which says so if a path fails only by its spelling. Free it. */

/* For why we could not open `path`. */
char *spelling_explain(const char *cause, const char *path);
/* For the daemon's message, since it cannot look for a relative path in our working folder. */
char *spelling_explain_refusal(const char *message);

#endif
