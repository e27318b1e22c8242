package dev.weir.formats.internal.influx;

import java.util.Arrays;

/**
 * Spells a line's series as Prometheus would: {@code cpu{host="a",region="eu"}}, with the tags in order of their keys.
 */
final class SeriesText {
    static final int MOST_TAGS = 1024;

    // A tag's key runs from its start to its middle, and its value from there to its end.
    private final int[] starts = new int[MOST_TAGS];
    private final int[] middles = new int[MOST_TAGS];
    private final int[] ends = new int[MOST_TAGS];
    private int tags;

    void clear() {
        tags = 0;
    }

    /** Returns false if there are too many. */
    boolean addTag(byte[] bytes, int start, int middle, int end) {
        if (tags == MOST_TAGS) {
            return false;
        }
        int place = tags++;
        for (;
                place > 0
                        && Arrays.compareUnsigned(bytes, starts[place - 1], middles[place - 1], bytes, start, middle)
                                > 0;
                place--) {
            starts[place] = starts[place - 1];
            middles[place] = middles[place - 1];
            ends[place] = ends[place - 1];
        }
        starts[place] = start;
        middles[place] = middle;
        ends[place] = end;
        return true;
    }

    /** Writes the series at a place in the array whose first bytes are the measurement, and returns its end. */
    int write(byte[] bytes, int measurementEnd, int from) {
        int at = escape(bytes, 0, measurementEnd, from);
        for (int tag = 0; tag < tags; tag++) {
            bytes[at++] = (byte) (tag == 0 ? '{' : ',');
            at = escape(bytes, starts[tag], middles[tag], at);
            bytes[at++] = '=';
            bytes[at++] = '"';
            at = escape(bytes, middles[tag], ends[tag], at);
            bytes[at++] = '"';
        }
        if (tags > 0) {
            bytes[at++] = '}';
        }
        return at;
    }

    private static int escape(byte[] bytes, int from, int to, int target) {
        int at = target;
        for (int i = from; i < to; i++) {
            if (bytes[i] == '"' || bytes[i] == '\\') {
                bytes[at++] = '\\';
            }
            bytes[at++] = bytes[i];
        }
        return at;
    }
}
