#ifndef ASSET_FORMATS_EDITOR_FILE_H
#define ASSET_FORMATS_EDITOR_FILE_H

#include "base/error.h"

/* Fails if the file is LDtk's or Aseprite's own, with an error that says what to export. */
bool check_not_editor_file(int descriptor, struct error *error);

#endif
