package dev.weir.internal.record;

/**
 * The body of an {@link RecordKind#EVENTS} record.
 *
 * <pre>
 * | count | flags | position? | time column | a column per field | notes? | raw? |
 * column:  | ALL_NULL |  or  | ALL_PRESENT | values |  or  | MIXED | a state per event | values |
 * values:  packed numbers; a decimal's mantissas, then scales; a text's lengths, their total, then its bytes
 * notes:   how many, then for each the lane, the column and a text
 * raw:     packed lines, then the records as a text's values
 * </pre>
 */
public final class BatchFormat {
    public static final int MAX_EVENTS = 1024;
    /** The greatest scale of a decimal, and the negative of the least. */
    public static final int MAX_SCALE = 1000;

    /** The most text in one event. */
    public static final int MAX_EVENT_BYTES = 8 << 20;
    /** The column of a note that is about the whole record. */
    public static final int MALFORMED = -1;

    static final int POSITION_PARTS = 3;

    static final int HAS_POSITION = 1;
    static final int HAS_NOTES = 2;
    static final int HAS_RAW = 4;

    static final int ALL_PRESENT = 0;
    static final int ALL_NULL = 1;
    static final int MIXED = 2;

    private static final int MAX_VALUES = 1 << 17;

    private BatchFormat() {}

    /** The most events in a batch: fewer if they are very wide. */
    public static int capacity(int columns) {
        return Math.min(MAX_EVENTS, MAX_VALUES / columns);
    }
}
