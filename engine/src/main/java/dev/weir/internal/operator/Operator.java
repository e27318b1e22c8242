package dev.weir.internal.operator;

/**
 * One step of a query. It has passed on all that a call makes it give when that call returns, and what it gives depends only
 * on the order of its rows and watermarks, never on how they are cut into batches. By default a call is handed on.
 */
public abstract class Operator {
    /** A field and not a getter, since all operators would share a getter's one type profile in the JIT. */
    protected Operator next = Nowhere.INSTANCE;

    /** Adds an operator that takes this one's rows, and returns it. */
    public final <T extends Operator> T feed(T consumer) {
        next = next instanceof Nowhere ? consumer : new Fork(next, consumer);
        return consumer;
    }

    /** Takes some rows, each against the watermark that the batch has for its lane. They are valid only during the call. */
    public abstract void push(Batch batch);

    /** The watermark has reached this, which is no less than any that came before, in a batch or alone. */
    public void advance(long watermark) {
        next.advance(watermark);
    }

    /** The query's interval has passed. Only the operators of its outermost step hear of that. */
    public void trigger() {
        next.trigger();
    }

    /** The input has ended, and this was the greatest time of its events. */
    public void end(long greatestTime) {
        next.end(greatestTime);
    }
}
