package dev.weir.formats.read;

/** Finds where a record ends. The fields describe the last one that was found. */
abstract class Framer {
    /** More bytes are needed. */
    static final int INCOMPLETE = -1;

    int start;
    int end;

    /** The line ends between where the search began and {@link #start}. */
    int linesBefore;

    /** The line ends in all that was passed over. */
    int lines;

    /** Whether there was nothing that counts as a record. */
    boolean blank;

    /** False may only mean that a neighbour is not ASCII. */
    boolean surelyAscii;

    /**
     * Returns where the next record's search begins. A carriage return ends a line at once, so that a slow pipe need
     * not send another byte; the caller skips a line feed after it.
     *
     * @param last whether no byte will follow the limit
     */
    abstract int frame(byte[] bytes, int from, int limit, boolean last);

    /**
     * Goes on with a record that {@link #frame} found incomplete, in the bytes that follow those it saw, and adds to
     * {@link #lines}. It is for a record that is too long to keep. By default that ends with its line.
     */
    int skipRest(byte[] bytes, int from, int limit, boolean last) {
        end = from;
        while (end < limit && bytes[end] != '\n' && bytes[end] != '\r') {
            end++;
        }
        if (end == limit) {
            return last ? limit : INCOMPLETE;
        }
        lines++;
        return end + 1;
    }

    /** Whether the input would be cut short if it ended after what has been framed. */
    boolean expectsMore() {
        return false;
    }

    /** Goes back to just after an earlier record, where {@link #expectsMore} had this answer. */
    void rewind(boolean expectedMore) {}
}
