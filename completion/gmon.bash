# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for gprof-lite, gmon-run and gmon-cc, with or without bash-completion.
# Options and their values come from the tool's --help, so none is listed here.
# The helpers share the local variables of _gmon_complete.

# Fills "arguments" with what each option takes: nothing, =WHAT, or [=WHAT if optional.
_gmon_read_help() {
	local field
	local synopsis='^(-[[:alpha:]])?(, )?(--[a-z-]+)?(\[=|[= ])?([^]]*)'

	help=$("$1" --help 2>/dev/null)
	while read -r field; do
		[[ $field == -* && $field =~ $synopsis ]] || continue
		field=${BASH_REMATCH[4]/ /=}${BASH_REMATCH[5]}
		[[ ${BASH_REMATCH[1]} ]] && arguments[${BASH_REMATCH[1]}]=$field
		[[ ${BASH_REMATCH[3]} ]] && arguments[${BASH_REMATCH[3]}]=$field
	done <<<"${help//  /$'\n'}"
}

_gmon_offer() {
	mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

_gmon_offer_paths() {
	compopt -o filenames 2>/dev/null
	_gmon_offer "$@"
}

_gmon_offer_options() {
	local option names=

	for option in "${!arguments[@]}"; do
		[[ $option == --* && ${arguments[$option]} == =* ]] && option+='='
		names+=" $option"
	done
	_gmon_offer -W "$names"
	[[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
}

_gmon_offer_values() {
	local what=${arguments[$1]-}

	what=${what#*=}

	# As in "FORMAT: text, html", which may go on in indented lines.
	local list=$'\n'"$what: "$'(([^\n]|\n )*)'

	case $what in
	DIR | DIRS) _gmon_offer_paths -d ;;
	FILE | MAP | PATH | PREFIX) _gmon_offer_paths -f ;;
	PID) _gmon_offer -W "$(cd /proc && echo [0-9]*)" ;;
	*[a-z]\|[a-z]*) _gmon_offer -W "${what//|/ }" ;;
	[A-Z]*) [[ $help =~ $list ]] && _gmon_offer -W "${BASH_REMATCH[1]//,/}" ;;
	esac
}

# Sets "option" to the one whose value is being typed, and "operand" to the place of the
# first word that is no option.  Bash makes words of their own of = and :.
_gmon_scan() {
	local place word

	for ((place = 1; place < COMP_CWORD; place++)); do
		word=${COMP_WORDS[place]}
		if [[ $word =~ ^[=:]+$ ]]; then
			option=${COMP_WORDS[place - 1]}
		elif [[ $option ]]; then
			option=
		elif [[ $word == -* ]]; then
			[[ ${arguments[$word]-} == =* ]] && option=$word
		else
			: "${operand:=$place}"
		fi
	done
	if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 1]} current=
	fi
}

# The rest of the line is a command of its own, which starts at that word.
_gmon_offer_command() {
	if declare -F _command_offset >/dev/null; then
		_command_offset "$1"
	elif (($1 == COMP_CWORD)); then
		_gmon_offer_paths -c
	else
		compopt -o default 2>/dev/null
	fi
}

_gmon_complete() {
	local tool=${1/#\~\//$HOME/} current=$2 help option='' operand='' runs_command=true
	local -A arguments=()

	COMPREPLY=()
	[[ ${tool##*/} == gprof-lite ]] && runs_command=false
	_gmon_read_help "$tool"
	_gmon_scan
	if $runs_command && [[ $operand ]]; then
		_gmon_offer_command "$operand"
	elif [[ $option ]]; then
		_gmon_offer_values "$option"
	elif [[ $current == -* ]]; then
		_gmon_offer_options
	elif $runs_command; then
		_gmon_offer_command "$COMP_CWORD"
	else
		compopt -o default 2>/dev/null
	fi
	return 0
}

complete -F _gmon_complete gprof-lite gmon-run gmon-cc
