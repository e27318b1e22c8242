package dev.weir.internal.state;

import dev.weir.internal.value.Vector;

/** One key to find in tables whose columns have its types. It belongs to none of them, and seeking it makes no record. */
public final class SoughtKey {
    private static final int[] FIRST_LANE = {0};

    /** The key is in their first lane. */
    public final Vector[] columns;

    final KeyColumns encoding;
    long code;
    int hash;

    public SoughtKey(Vector[] columns) {
        this.columns = columns;
        encoding = new KeyColumns(columns, 1);
    }

    /** Comes after a change to the columns, and before the key is sought. */
    public void encode() {
        if (encoding.numeric && columns[0].isPresent(0)) {
            code = columns[0].values[0];
            hash = KeyCodes.hash(code);
        } else {
            encoding.hash(FIRST_LANE, 1, 0);
            code = encoding.codes[0];
            hash = encoding.hashes[0];
        }
    }
}
