package dev.weir.internal.operator;

/** Gives the same rows to two operators, the first one first. */
final class Fork extends Operator {
    private final Operator first;

    Fork(Operator first, Operator second) {
        this.first = first;
        next = second;
    }

    @Override
    public void push(Batch batch) {
        first.push(batch);
        next.push(batch);
    }

    @Override
    public void advance(long watermark) {
        first.advance(watermark);
        next.advance(watermark);
    }

    @Override
    public void end(long greatestTime) {
        first.end(greatestTime);
        next.end(greatestTime);
    }
}
