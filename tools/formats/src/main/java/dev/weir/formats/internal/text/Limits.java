package dev.weir.formats.internal.text;

/** How much an input may ask of the reader. */
public final class Limits {
    public static final int RECORD_BYTES = 3 << 20;
    public static final String TOO_LONG = "the record is longer than the limit of " + (RECORD_BYTES >> 20) + " MiB";
    public static final int COLUMNS = 4096;
    public static final int NESTING = 200;
    public static final int HEADER_LINES = 20;

    private Limits() {}
}
