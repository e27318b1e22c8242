package dev.weir.formats.write;

/** Turns items into the bytes of one format. */
@FunctionalInterface
interface Encoder<T> {
    void add(T item, OutputBuffer out);

    /** Whether an item can hold a line end, between double quotes. Otherwise each item is one line. */
    default boolean quotesLineEnds() {
        return false;
    }

    /** Starts a file or a table. */
    default void begin(OutputBuffer out) {}

    /** What a file begins with. The encoder is of no use afterwards. */
    default OutputBuffer header() {
        OutputBuffer header = new OutputBuffer();
        begin(header);
        return header;
    }

    /** Goes between two tables on a stream. */
    default void separate(OutputBuffer out) {
        out.add('\n');
    }

    /** Gives up whatever it has held back; {@code last} if the file or table has no more items. */
    default void release(OutputBuffer out, boolean last) {}
}
