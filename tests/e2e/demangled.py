# SPDX-License-Identifier: MIT
"""Cuts libiberty's spelling of a C++ name down to what filters call the function."""
import re

SPECIAL = re.compile(r"^((non-)?virtual thunk to|covariant return thunk to|"
                     r"(non-)?transaction clone for|TLS (init|wrapper) function for) ")
OPERATOR = re.compile(r"(?<![\w$])operator(<=>|<<=|>>=|<<|>>|<=|>=|->\*?|\(\)|<|>)")
PARENTHESES = re.compile(r"\([^()]*\)( const| volatile| &&?)*")
# Once ` stands for all that was in parentheses, these are what is left of expressions.
NOT_BRACKETS = re.compile(r"(?<=`)(<=>|<<|<=|>=|<)|(<=|>=)(?=`)|->")
HIDDEN = str.maketrans("<>()", "\1\2\3\4")
SHOWN = str.maketrans("\1\2\3\4", "<>()")


def replace_nested(pattern, replacement, text):
    count = 1
    while count:
        text, count = re.subn(pattern, replacement, text)
    return text


def source_name(demangled):
    """Without template arguments, parameters, tags, modules and anonymous namespaces."""
    name = SPECIAL.sub("", demangled).replace("(anonymous namespace)::", "")
    is_special = name != demangled and SPECIAL.match(demangled)
    name = re.sub(r"\[abi:\w+\]|@[\w.]+(:\w[\w.]*)?", "", name)
    name = OPERATOR.sub(lambda found: found[0].translate(HIDDEN), name)
    name = NOT_BRACKETS.sub("", replace_nested(PARENTHESES, "`", name))
    name = replace_nested(r" ?<[^<>]*>|`", "", name)
    if is_special and "operator " not in name:
        name = name.split(" ")[-1]
    return name.translate(SHOWN)


def agree(ours, demangled):
    theirs = source_name(demangled)
    if ours == theirs:
        return True
    pattern = re.escape(ours).replace(re.escape("{type}"), ".+")
    # libiberty names the constructors of an unnamed class after any identifier that came before.
    pattern = re.sub(r"(\\\{[^{]+\\\})::(\\~)?\1", r"\1::\2[\\w$]+", pattern)
    return bool(re.fullmatch(pattern, theirs))
