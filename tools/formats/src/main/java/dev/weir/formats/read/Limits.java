package dev.weir.formats.read;

/** How much an input may ask of the reader. */
final class Limits {
    static final int RECORD_BYTES = 3 << 20;
    static final String TOO_LONG = "the record is longer than the limit of " + (RECORD_BYTES >> 20) + " MiB";
    static final int COLUMNS = 4096;
    static final int NESTING = 200;
    static final int HEADER_LINES = 20;

    private Limits() {}
}
