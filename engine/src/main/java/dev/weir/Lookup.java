package dev.weir;

import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query's current values by key, from {@link Weir#lookup}. Set each of {@link Query#keys}, then {@link #find}. A key
 * keeps its value until it is set again, and text is copied at once. Nothing here allocates, or changes a row, a count or a
 * snapshot. For one thread at a time; each thread can have its own.
 */
public sealed interface Lookup permits Bridge.SealedLookup {
    Lookup key(Expr.OfInteger key, long value);

    /** Sets mantissa / 10^scale: 189.54 is (18954, 2). */
    Lookup key(Expr.OfDecimal key, long mantissa, int scale);

    Lookup key(Expr.OfDouble key, double value);

    Lookup key(Expr.OfBoolean key, boolean value);

    Lookup key(Expr.OfTimestamp key, long epochNanos);

    Lookup key(Expr.OfText key, @Nullable CharSequence text);

    Lookup key(Expr.OfText key, byte[] utf8, int offset, int length);

    Lookup key(Expr.OfText key, DirectBuffer utf8, int offset, int length);

    /** Sets a key of any type to null, which is a group like any other. */
    Lookup nullKey(Expr key);

    /**
     * The row of the key's current window, as of one place in the journal. It is null if that window has none of the key's
     * events, or the row fails HAVING. While the query is being backfilled, this waits for it to
     * catch up, unless a sink calls it; a threadless query refuses until it has been polled.
     *
     * <ul>
     *   <li>Without a window, it is the running total.
     *   <li>Of tumbling or sliding windows, it is the first to end after <i>now</i>: the later of the watermark and the
     *       greatest time of any event that has entered a window.
     *   <li>Of sessions or bars, it is the key's newest, if that is open.
     * </ul>
     *
     * The row is a view that stays valid until the next call. Its number is 0, and its change is {@link Row.Change#OPEN}.
     * The query's functions and aggregators run on this thread. If one throws, that is a {@link WeirException} here, and
     * the query goes on.
     */
    @Nullable
    Row find();
}
