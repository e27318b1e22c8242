package dev.weir.formats.internal.value;

/** How one column writes its values, as far as that has been detected. Zero means not known yet. */
public final class ColumnConventions {
    /** A value of {@link #epochUnitNanos} that says that the digits spell a date, as in 2024032510. */
    static final long DATE_DIGITS = -1;

    public static final long NO_TIME = Long.MIN_VALUE;

    long epochUnitNanos;
    public byte dateOrder;
    public byte decimalMark;

    /** The epoch second at which the clocks went back, once the column has entered the repeated hour; else 0. */
    long repeatsFrom;

    // These two only decide when a convention changes, so neither is journaled.
    long previousNanos = NO_TIME;

    /** The last epoch that was near those before it, and not from an unset clock. */
    long usualNanos = NO_TIME;

    public final Facts facts;

    public ColumnConventions(Facts facts) {
        this.facts = facts;
    }

    void learnEpochUnit(long nanos) {
        epochUnitNanos = learns() ? nanos : 0;
    }

    void learnRepeat(long second) {
        repeatsFrom = learns() ? second : 0;
    }

    public void learnDateOrder(byte order) {
        dateOrder = learns() ? order : 0;
    }

    private boolean learns() {
        if (!facts.isForgetful) {
            facts.beginChange();
        }
        return !facts.isForgetful;
    }

    public void learnDecimalMark(byte mark) {
        facts.beginChange();
        decimalMark = mark;
    }
}
