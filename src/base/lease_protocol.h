#ifndef BASE_LEASE_PROTOCOL_H
#define BASE_LEASE_PROTOCOL_H

/*
 * What a program under `scanstage run` says to the daemon. The variable holds the name of an
 * abstract SOCK_SEQPACKET socket and then a token, each of LEASE_WORD_LENGTH characters. Anyone can
 * see the name, but only the program has the token. A request is one packet on a connection of its
 * own: the token, a letter and a text. The answer is one byte.
 */
#define LEASE_VARIABLE "SCANSTAGE_LEASE"
#define LEASE_LIBRARY "scanstage-lease.so"
#define LEASE_WORD_LENGTH 32
#define LEASE_MAX_PACKET 512

/* The text is a card's device number in decimal. Any lease comes with the answer. */
#define LEASE_OPEN 'o'
/* The text says why a program can take no lease. It has the card until the connection ends. */
#define LEASE_WHOLE_CARD 'w'

#endif
