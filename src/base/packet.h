/* Packets with descriptors, on a SOCK_SEQPACKET socket. */
#ifndef BASE_PACKET_H
#define BASE_PACKET_H

#include <stdbool.h>
#include <sys/types.h>

#define MAX_PACKET_DESCRIPTORS 2

/* `flags` are those of sendmsg. */
bool packet_send(int socket, const void *data, size_t size, const int *descriptors, int count,
                 int flags);
/* Returns the packet's whole size, as recvmsg does. Descriptors that did not come are -1. */
ssize_t packet_receive(int socket, void *data, size_t size, int *descriptors, int count, int flags);

#endif
