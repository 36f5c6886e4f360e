# Reads the text of --help, then copies the manual's template with its @WORDS@ filled in.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

# An entry starts two spaces in. Its explanation follows after a gap, or on a line further in.
FNR == NR {
    count = split($0, columns, /  +/)
    first = 2
    if (/^  [^ ]/) {
        list = /^  -/ ? "@OPTIONS@" : "@COMMANDS@"
        lists[list] = lists[list] ".TP\n\\fB" roff(columns[first++]) "\\fR\n"
    }
    for (column = first; /^  / && column <= count; column++)
        lists[list] = lists[list] roff(columns[column]) "\n"
    next
}

$0 in lists {
    printf "%s", lists[$0]
    next
}

{
    sub(/@VERSION@/, version)
    print
}
