package dev.weir.formats.read;

/** How one column writes its values, as far as they have shown it. Zero means not known yet. */
final class Habits {
    static final byte DAY_FIRST = 'd';
    static final byte MONTH_FIRST = 'm';

    long epochUnitNanos;
    byte dateOrder;
    byte decimalMark;

    private final Facts facts;

    Habits(Facts facts) {
        this.facts = facts;
    }

    void learnEpochUnit(long nanos) {
        facts.beginChange();
        epochUnitNanos = nanos;
    }

    void learnDateOrder(byte order) {
        facts.beginChange();
        dateOrder = order;
    }

    void learnDecimalMark(byte mark) {
        facts.beginChange();
        decimalMark = mark;
    }
}
