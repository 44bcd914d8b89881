/* The first bytes of every stored object. Readers of text know them too, to say what a wrong file is. */
#ifndef TFX_BASE_MAGIC_H
#define TFX_BASE_MAGIC_H

/* As in PNG, a transfer as text changes the first byte or the line ending. The string's final zero is no part of it. */
#define TFX_MAGIC "\x89TFHEX\r\n"

#endif
