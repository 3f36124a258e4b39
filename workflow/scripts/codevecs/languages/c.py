"""C."""

from codevecs.languages.cpp import Cpp


class C(Cpp):
    """C is read with the grammar of C++, since datasets that are published as C often hold some C++."""

    name = "c"
    title = "C"
    suffixes = (".c", ".h")
