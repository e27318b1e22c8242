package dev.weir.internal.sketch;

/** What a sketch's text holds. */
public enum SketchKind {
    DISTINCT('D', "distinct sketch"),
    PERCENTILE('P', "percentile sketch");

    /** One version number covers the text form, the hash function and the buckets. */
    static final int VERSION = 1;

    final char letter;
    final String label;

    SketchKind(char letter, String label) {
        this.letter = letter;
        this.label = label;
    }
}
