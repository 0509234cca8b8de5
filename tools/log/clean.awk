# Makes a log plain: no colour codes and no time stamps. Each line ends with a space, so that a
# rule can ask for the end of a word.
# A compiler's quotation of the source starts with "|", because no rule should take it for a message.
# An indented line may continue a wrapped message, so it is printed again after its predecessors.

index($0, "\033") {
    gsub(/\033\[[0-9;:?]*[ -\/]*[@-~]/, "")
    gsub(/\033\][^\007\033]*(\007|\033\\)?/, "")
}
/^[[#0-9]/ {
    sub(/^\[?([0-9][0-9][0-9][0-9]-[0-9-]+[T ])?[0-9]+:[0-9][0-9]:[0-9][0-9][.,0-9]*Z?\]? ?/, "")
    sub(/^(#[0-9]+ [0-9]+\.[0-9]+ |\[ *[0-9]+(\.[0-9]+)?s\] |[0-9]+>|\[(build|cmake)\] )/, "")
}
!/[^ \t]/ { next }
/^Running on the (CPU runtime|serial back end): / { next }  # the course's own notice, and no failure
/^ *[0-9]* +\|( |$)/ { print "|" $0 " "; last = beforeLast = ""; next }
{
    indented = sub(/^[ \t]+/, "")
    print $0 " "
    if (!indented || length(last) > 400) last = beforeLast = ""
    if (last != "") print beforeLast last $0 " "
    beforeLast = last
    last = $0 " "
}
