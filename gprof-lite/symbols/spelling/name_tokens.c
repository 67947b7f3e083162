/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/spelling/name_tokens.h"

#include <ctype.h>

#include "base/text.h"

struct scanner {
	const char *start, *at;
	struct tokens *tokens;
	ARRAY(size_t) open; /* the positions of the brackets that wait for a partner */
	bool follows_name; /* so a bracket here starts arguments or parameters */
	bool follows_lambda, follows_std;
	bool is_in_conversion;
};

/*
 * Only those that libraries are known to have, since the text does not tell which are inline.
 * The digits of a version may follow the start, and in some rows anything.
 */
static const struct {
	const char *outer, *start;
	bool allows_any_end;
} inline_namespaces[] = {
	{ "::", "__cxx11", false },
	{ "::", "_V2", false },
	{ "std::", "__", false },
	{ "std::", "__ndk", false },
	{ "std::", "__Cr", false },
	{ "std::", "__n", false },
	{ "::", "__fs", false },
	{ "fmt::", "v", false },
	{ "absl::", "lts_", false },
	{ "absl::", "debian", false },
	{ "nlohmann::", "json_abi", true },
};

/* What follows std:: in the types that everybody knows by another name. */
static const struct {
	const char *full, *usual;
} aliases[] = {
	{ "basic_string<char, std::char_traits<char>, std::allocator<char> >", "string" },
	{ "basic_string<wchar_t, std::char_traits<wchar_t>, std::allocator<wchar_t> >", "wstring" },
	{ "basic_string_view<char, std::char_traits<char> >", "string_view" },
	{ "basic_istream<char, std::char_traits<char> >", "istream" },
	{ "basic_ostream<char, std::char_traits<char> >", "ostream" },
	{ "basic_iostream<char, std::char_traits<char> >", "iostream" },
};

/* The longer of two with the same start comes first. */
static const char *const operators[] = {
	"()", "[]", "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "++", "--",
	"&&", "||", "==",  "!=",  "+=",	 "-=",	"*=", "/=", "%=", "&=", "|=", "^=", "<",
	">",  "+",  "-",   "*",	  "/",	 "%",	"&",  "|",  "^",  "~",	"!",  "=",  ",",
};

/* Not ._omp_fn or a coroutine's .resume, which do other work than the function of that name. */
static const char *const clones[] = { ".isra", ".constprop",  ".part",	 ".cold",	".lto_priv",
				      ".llvm", ".localalias", ".__uniq", ".specialized" };

static size_t word_length(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$' ||
	       (unsigned char)text[length] >= 0x80)
		length++;
	return length;
}

static size_t length_if_at(const char *text, const char *start)
{
	return *text == *start && text_starts_with(text, start) ? strlen(start) : 0;
}

static bool comes_after(const char *start, const char *at, const char *text)
{
	size_t length = strlen(text);

	return (size_t)(at - start) >= length && !memcmp(at - length, text, length);
}

/* These functions return the length of such a thing at the place, or 0. */
static size_t inline_namespace_length(const char *start, const char *at)
{
	if (!comes_after(start, at, "::"))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(inline_namespaces); i++) {
		size_t known = length_if_at(at, inline_namespaces[i].start);
		size_t length = known ? word_length(at) : 0;

		if (known && text_starts_with(at + length, "::") &&
		    comes_after(start, at, inline_namespaces[i].outer) &&
		    (inline_namespaces[i].allows_any_end ||
		     known + strspn(at + known, "0123456789_") == length))
			return length + strlen("::");
	}
	return 0;
}

static size_t alias_length(const char *at, const char *full)
{
	const char *end = at;

	for (; *full; full++, end++) {
		end += inline_namespace_length(at, end);
		if (*full == ' ' && *end == '>')
			full++;
		if (*end != *full)
			return 0;
	}
	return (size_t)(end - at);
}

/* As in f.isra.0, and in f(int) [clone .isra.0]. */
static size_t clone_length(const char *at)
{
	size_t before = length_if_at(at, " [clone ");

	for (size_t i = 0; at[before] == '.' && i < ARRAY_SIZE(clones); i++) {
		const char *end = at + before + length_if_at(at + before, clones[i]);

		if (end == at + before || word_length(end))
			continue;
		while (*end == '.' && isdigit((unsigned char)end[1]))
			end += 1 + word_length(end + 1);
		if (before ? *end == ']' : !*end || *end == '.')
			return (size_t)(end - at) + (before > 0);
	}
	return 0;
}

static size_t decoration_length(const struct scanner *scanner)
{
	const char *at = scanner->at;
	size_t length = length_if_at(at, "[abi:");

	if (length) {
		length += word_length(at + length);
		return at[length] == ']' ? length + 1 : 0;
	}
	return length_if_at(at, "(anonymous namespace)::") + length_if_at(at, "{anonymous}::") +
	       (scanner->follows_lambda ? length_if_at(at, "::operator()") : 0) +
	       inline_namespace_length(scanner->start, at);
}

static size_t operator_length(const char *at)
{
	/* Clang's DWARF has no space in operator< <int>. */
	if (text_starts_with(at, "<<") && word_length(at + 2))
		return 1;
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
		if (length_if_at(at, operators[i]))
			return strlen(operators[i]);
	return 0;
}

static struct token *take(struct scanner *scanner, enum token_kind kind, size_t length)
{
	size_t position = scanner->tokens->length;

	ARRAY_PUSH(*scanner->tokens) = (struct token){ kind, scanner->at, length, position };
	scanner->at += length;
	scanner->follows_lambda = false;
	if (kind != TOKEN_DECORATION) {
		scanner->follows_name = kind == TOKEN_WORD;
		scanner->follows_std = kind == TOKEN_SIGN && position &&
				       token_is(&scanner->tokens->items[position - 1], "std") &&
				       comes_after(scanner->start, scanner->at, "::");
	}
	return &ARRAY_LAST(*scanner->tokens);
}

static void take_word(struct scanner *scanner, size_t length)
{
	for (size_t i = 0; scanner->follows_std && i < ARRAY_SIZE(aliases); i++) {
		size_t full = alias_length(scanner->at, aliases[i].full);

		if (full) {
			struct token *token = take(scanner, TOKEN_WORD, full);

			token->text = aliases[i].usual;
			token->length = strlen(token->text);
			return;
		}
	}

	struct token *token = take(scanner, TOKEN_WORD, length);

	if (token_is(token, "decltype"))
		scanner->follows_name = false;
	if (!token_is(token, "operator"))
		return;
	length = operator_length(scanner->at);
	token->length += length;
	scanner->at += length;
	if (!length) {
		token->kind = TOKEN_CONVERSION;
		scanner->is_in_conversion = true;
	}
}

static void take_opening(struct scanner *scanner, enum token_kind kind, size_t length)
{
	ARRAY_PUSH(scanner->open) = scanner->tokens->length;
	take(scanner, kind, length);
	if (kind == TOKEN_OPEN_PARAMETERS)
		scanner->is_in_conversion = false;
}

static struct token *innermost(const struct scanner *scanner)
{
	return scanner->open.length ? &scanner->tokens->items[ARRAY_LAST(scanner->open)] : NULL;
}

static bool innermost_is(const struct scanner *scanner, char bracket)
{
	const struct token *open = innermost(scanner);

	return open && open->text[open->length - 1] == bracket;
}

static void give_up_innermost(struct scanner *scanner)
{
	innermost(scanner)->kind = TOKEN_SIGN;
	scanner->open.length--;
}

static void take_closing(struct scanner *scanner, char partner)
{
	/* Those were comparisons. */
	while (partner != '<' && innermost_is(scanner, '<'))
		give_up_innermost(scanner);
	if (!innermost_is(scanner, partner)) {
		take(scanner, TOKEN_SIGN, 1);
		return;
	}

	struct token *open = innermost(scanner);
	bool is_lambda = text_starts_with(open->text, "{lambda");
	bool ends_arguments = open->kind == TOKEN_OPEN_ARGUMENTS;

	open->last = scanner->tokens->length;
	scanner->open.length--;
	take(scanner, ends_arguments ? TOKEN_CLOSE_ARGUMENTS : TOKEN_CLOSE_OTHER, 1);
	scanner->follows_name = is_lambda || ends_arguments;
	scanner->follows_lambda = is_lambda;
}

/* Rust has f::<T>, but also slice::<impl T>::f, and GCC's DWARF has main()::<lambda()>. */
static bool starts_rust_arguments(const char *at)
{
	return length_if_at(at, "::<") && !length_if_at(at, "::<impl ") &&
	       !length_if_at(at, "::<lambda(") && !length_if_at(at, "::<unnamed");
}

/* The demangler prints expressions as (a)<(b), (a)>=(b) and (a)>>(b), and Rust has fn() -> T. */
static size_t sign_length(const struct scanner *scanner)
{
	const char *at = scanner->at;

	if (length_if_at(at, "::") || length_if_at(at, "->") || length_if_at(at, "<=") ||
	    length_if_at(at, ">="))
		return 2;
	if (!comes_after(scanner->start, at, ")"))
		return 0;
	if (length_if_at(at, "<<") || length_if_at(at, ">>("))
		return 2;
	return *at == '<' && !scanner->follows_name;
}

static void take_punctuation(struct scanner *scanner)
{
	static const char openings[] = "<([{", closings[] = ">)]}";
	const char *at = scanner->at, *closing = strchr(closings, *at);
	bool ends_conversion = scanner->is_in_conversion && strchr("*&]", at[-1]);
	size_t length = sign_length(scanner);

	if (scanner->follows_name && starts_rust_arguments(at))
		take_opening(scanner, TOKEN_OPEN_ARGUMENTS, strlen("::<"));
	else if (length)
		take(scanner, TOKEN_SIGN, length);
	else if (scanner->follows_name && length_if_at(at, " <") && at[-1] == '<')
		take_opening(scanner, TOKEN_OPEN_ARGUMENTS, strlen(" <"));
	else if (*at == '<' && scanner->follows_name)
		take_opening(scanner, TOKEN_OPEN_ARGUMENTS, 1);
	else if (*at == '(' && (scanner->follows_name || ends_conversion))
		take_opening(scanner, TOKEN_OPEN_PARAMETERS, 1);
	else if (strchr(openings, *at))
		take_opening(scanner, TOKEN_OPEN_OTHER, 1);
	else if (closing)
		take_closing(scanner, openings[closing - closings]);
	else if (length_if_at(at, " >") && comes_after(scanner->start, at, ">"))
		scanner->at++;
	else if (*at == ',')
		take(scanner, TOKEN_COMMA, at[1] == ' ' ? 2 : 1);
	else
		take(scanner, *at == ' ' ? TOKEN_SPACE : TOKEN_SIGN, 1);
}

void tokens_init(struct tokens *tokens, const char *name)
{
	struct scanner scanner = { name, name, .tokens = tokens };

	*tokens = (struct tokens){ 0 };
	while (*scanner.at) {
		size_t length;

		if ((length = decoration_length(&scanner)))
			take(&scanner, TOKEN_DECORATION, length);
		else if ((length = clone_length(scanner.at)))
			take(&scanner, TOKEN_CLONE, length);
		else if ((length = word_length(scanner.at)))
			take_word(&scanner, length);
		else
			take_punctuation(&scanner);
	}
	while (scanner.open.length)
		give_up_innermost(&scanner);
	free(scanner.open.items);
}

void tokens_fini(struct tokens *tokens)
{
	free(tokens->items);
}
