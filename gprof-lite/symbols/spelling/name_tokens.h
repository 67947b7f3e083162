/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Splits a name, as a demangler or DWARF spells it, into tokens, and pairs its brackets. */
#ifndef SYMBOLS_SPELLING_NAME_TOKENS_H
#define SYMBOLS_SPELLING_NAME_TOKENS_H

#include <stdbool.h>

#include "base/memory.h"

enum token_kind {
	TOKEN_WORD, /* also a whole operator, such as operator<< */
	TOKEN_CONVERSION, /* the keyword operator, where a type or another word follows */
	TOKEN_SPACE,
	TOKEN_COMMA,
	TOKEN_SIGN, /* any other punctuation, and a bracket without a partner */
	TOKEN_DECORATION, /* an inline or anonymous namespace, an ABI tag, a lambda's operator() */
	TOKEN_CLONE, /* the suffix of a copy that the optimizer made */
	TOKEN_OPEN_ARGUMENTS, /* of a template */
	TOKEN_OPEN_PARAMETERS,
	TOKEN_OPEN_OTHER,
	TOKEN_CLOSE_ARGUMENTS,
	TOKEN_CLOSE_OTHER,
};

/* The text is not ended by a NUL.  It is the name's own, or a usual spelling such as "string". */
struct token {
	enum token_kind kind;
	const char *text;
	size_t length;
	size_t last; /* the position of the partner of an opening bracket, or else its own */
};

struct tokens {
	struct token *items;
	size_t length, capacity;
};

/* Takes any text, which must outlive the tokens. */
void tokens_init(struct tokens *tokens, const char *name);
void tokens_fini(struct tokens *tokens);

static inline bool token_is(const struct token *token, const char *text)
{
	return token->length == strlen(text) && !memcmp(token->text, text, token->length);
}

#endif
