/* What a host may have done to its thread: the floating-point mode, and the size of the stack. */
#ifndef HOST_H
#define HOST_H

/* Any of these together make a mode. The x87's own are those of Borland's runtime and of Direct3D 9. */
enum { TRAPS = 1, TOWARD_ZERO = 2, FLUSH = 4, X87_TRAPS = 8, X87_SINGLE = 16 };

/* 0 is the default mode. Whatever the processor lacks is left out. */
void setMode(int mode);
/* Ends the program unless the mode is as it was set, and no exception is pending. */
void checkMode(const char *where);
/* Makes calls in each mode, and checks their bits and the mode of each kind of callback. */
void checkModes(void);

/* Runs `calls`, and returns how many bytes of stack they used, up to a little more than the limit. */
int stackUsedBy(void (*calls)(void));

#endif
