package dev.weir.formats.write;

/** Whether a sink is the first to write to its destination, or follows another. */
enum Turn {
    FIRST,
    NEXT_WITH_HEADER,
    NEXT;

    boolean hasHeader() {
        return this != NEXT;
    }
}
