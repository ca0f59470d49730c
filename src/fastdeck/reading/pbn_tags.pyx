"""Passes over the tags of a PBN file that say nothing of its cards. They are most of it."""

cdef enum:
    SHORTEST_TAG = 7  # as in [A ""] and its newline


cdef bint is_other_tag(str line) except -1:
    """Say whether the line is just one tag, which is not a Deal and has no special characters."""
    cdef Py_ssize_t quotes = 0
    cdef Py_UCS4 letter
    if len(line) < SHORTEST_TAG or line[0] != "[" or not line.endswith('"]\n'):
        return False
    if not line[1].isalpha():
        return False
    if line[1] in "Dd" and not line[5].isalpha() and line[1:5].lower() == "deal":
        return False
    for letter in line:
        if letter in "{}\\" or (letter in ";]" and not quotes):
            return False
        quotes += letter == '"'
    return quotes == 2 and line.find("[", 1) < 0


def without_other_tags(lines, bint keeps_boards):
    """Yield the numbered lines that need reading. The first tag is kept, to show there was one."""
    cdef bint has_tags = False
    for numbered in lines:
        line = numbered[1]  # the pair is passed on as it is, which saves making another
        if is_other_tag(line) and not (keeps_boards and line[1:6].lower() == "board"):
            if has_tags:
                continue
            has_tags = True
        yield numbered
