#ifndef TEXT_BREAKS_H
#define TEXT_BREAKS_H

#include "text/clusters.h"

enum line_break {
	BREAK_NONE,
	BREAK_PLAIN,
	BREAK_HYPHEN, /* the line that ends here gets one */
};

/*
 * Marks each code that may begin a line in `breaks`, which starts zeroed. `codes` ends with 0.
 * Returns false while a dictionary loads in the background.
 */
bool breaks_find(const uint32_t *codes, size_t count, enum line_break *breaks);
void breaks_finish(void);

#endif
