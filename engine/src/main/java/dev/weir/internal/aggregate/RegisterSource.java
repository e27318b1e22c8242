package dev.weir.internal.aggregate;

/** An accumulator that is a HyperLogLog. */
public interface RegisterSource {
    /** Writes all the registers of the sketch at these words, packed. The words stay as they are. */
    void copyRegisters(long[] cells, int at, long[] into);
}
