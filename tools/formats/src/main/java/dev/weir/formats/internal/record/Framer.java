package dev.weir.formats.internal.record;

import org.jspecify.annotations.Nullable;

/** Finds where a record ends. The fields describe the last one that was found. */
public abstract class Framer {
    /** More bytes are needed. */
    public static final int INCOMPLETE = -1;

    public int start;
    public int end;

    /** The line ends between where the search began and {@link #start}. */
    public int linesBefore;

    /** The line ends in all that was passed over. */
    public int lines;

    /** Whether there was nothing that counts as a record. */
    public boolean blank;

    /** Describes a skipped line that the user should be told of, such as a repeated header; else null. */
    @Nullable
    public String aside;

    /** True only if the record is ASCII. It can be false for one that is, since the scan may see bytes past its end. */
    public boolean surelyAscii;

    /**
     * Returns where the next record's search begins. A carriage return ends a line at once, so that a slow pipe need
     * not send another byte; the caller skips a line feed after it.
     *
     * @param last whether no byte will follow the limit
     */
    public abstract int frame(byte[] bytes, int from, int limit, boolean last);

    /**
     * Goes on with a record that {@link #frame} found incomplete, in the bytes that follow those it saw, and adds to
     * {@link #lines}. It is for a record that is too long to keep. By default that ends with its line.
     */
    public int skipRest(byte[] bytes, int from, int limit, boolean last) {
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
    public boolean expectsMore() {
        return false;
    }

    /** Goes back to just after an earlier record, where {@link #expectsMore} had this answer. */
    public void rewind(boolean expectedMore) {}
}
