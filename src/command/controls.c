#include "command/controls.h"

void controls_display_changed(struct server *server)
{
}
