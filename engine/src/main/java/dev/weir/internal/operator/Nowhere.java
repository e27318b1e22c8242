package dev.weir.internal.operator;

/** Takes the rows of an operator that feeds no other, such as the scan of a stream that the query does not read. */
final class Nowhere extends Operator {
    static final Operator INSTANCE = new Nowhere();

    private Nowhere() {}

    @Override
    public void push(Batch batch) {}

    @Override
    public void advance(long watermark) {}

    @Override
    public void end(long greatestTime) {}
}
