/* The stand-in's export whose name, like the article's, has no prefix. */
int containsPanic(void);
