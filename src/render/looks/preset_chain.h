#ifndef RENDER_LOOKS_PRESET_CHAIN_H
#define RENDER_LOOKS_PRESET_CHAIN_H

#include "render/batch.h"
#include "render/looks/preset_picture.h"
#include "render/precompile.h"

/* A preset on one GPU: its programs, its textures, and the frames that it remembers. */
struct preset_chain;

/* Compiles it, or returns NULL. It keeps nothing of `preset`. */
struct preset_chain *preset_chain_create(const struct preset *preset,
                                         struct precompiler *precompiler, struct error *error);
void preset_chain_destroy(struct preset_chain *chain);

/* Whether it draws the same canvas differently in the next frame. */
bool preset_chain_moves(const struct preset_chain *chain);
/* Frees its textures, and so forgets earlier frames. */
void preset_chain_shed(struct preset_chain *chain);

/*
 * Runs the list's output effect on `canvas`, for a viewport of that size. Lends the result, whose
 * rows may run upwards; or NULL if there is no memory.
 */
struct preset_picture *preset_chain_run(struct preset_chain *chain, const struct draw_list *list,
                                        const struct texture *canvas, const int viewport[static 2],
                                        bool *is_flipped);

#endif
