/* The stand-in's exports. */
int klHasOwnFlags(void);
int klNeedsSse3(void);
int klIsOptimised(void);
