package dev.weir.internal.record;

/**
 * How a record names its source: by the stream's id, and the source's place among that stream's. So a record says which
 * schema decodes it, even once retention has deleted the record that added its source.
 */
public final class SourceId {
    private static final int PLACE_BITS = 20;

    public static final int MAX_STREAMS = 1 << (Integer.SIZE - 1 - PLACE_BITS);
    public static final int MAX_SOURCES = 1 << PLACE_BITS;

    private SourceId() {}

    public static int of(int stream, int place) {
        return stream << PLACE_BITS | place;
    }

    /** The stream's id. Like {@link #place}, it returns {@link RecordKind#ALL_SOURCES} unchanged. */
    public static int stream(int source) {
        return source >> PLACE_BITS;
    }

    public static int place(int source) {
        return source < 0 ? source : source & (MAX_SOURCES - 1);
    }
}
