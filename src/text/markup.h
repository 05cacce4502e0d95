#ifndef TEXT_MARKUP_H
#define TEXT_MARKUP_H

#include "draw/color.h"

/*
 * A text with tags becomes a "marked" one, where control characters that would be dropped anyway
 * stand for them. Nothing else can put those there, so no variable's value is read as a tag.
 */
#define MARK_COLOR '\1' /* and then rrggbbaa */
#define MARK_PLAIN '\2'
#define MARK_COLOR_DIGITS 8

/* Gives what a stretch between tags shows. The caller frees it. */
typedef char *markup_expand_func(const void *data, const char *text);

/* The caller frees the marked text, which has at most MAX_TEXT_LENGTH bytes besides its marks. */
char *markup_expand(const char *typed, markup_expand_func *expand, const void *data);
/* The colour of the MARK_COLOR that `mark` points to. */
struct color markup_color_at(const char *mark);

#endif
