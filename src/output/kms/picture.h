#ifndef OUTPUT_KMS_PICTURE_H
#define OUTPUT_KMS_PICTURE_H

#include "output/buffer.h"

/*
 * Gives `buffer` a framebuffer with the picture: the dma-buf itself if the card can reach that, or
 * else a copy. Leaves it empty if it can do neither.
 */
bool kms_picture_load(struct output_buffer *buffer, struct gbm_device *gbm,
                      struct pixel_buffer *picture);

#endif
