package dev.weir.internal.operator.over;

import dev.weir.internal.plan.AnalyticKind;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.value.Vector;

/** A ranking in the order of time. Its words are the number of rows, the last row's place, and that row's time. */
final class Numbering extends InlineFunction {
    private static final int PLACE = 1;
    private static final int TIME = 2;

    private final AnalyticKind kind;
    private final long[] times;

    Numbering(AnalyticKind kind, KeyTable keys, long[] times, Vector result) {
        super(keys, 3, result);
        this.kind = kind;
        this.times = times;
    }

    /** The place of the row with this number, from 1, after a row whose place was {@code before}. */
    static long place(AnalyticKind kind, long number, long before, boolean ties) {
        if (ties && kind != AnalyticKind.ROW_NUMBER) {
            return before;
        }
        return kind == AnalyticKind.DENSE_RANK ? before + 1 : number;
    }

    @Override
    public void give(int key, int lane) {
        long[] words = keys.words;
        int at = key + state;
        long number = ++words[at];
        words[at + PLACE] = place(kind, number, words[at + PLACE], number > 1 && words[at + TIME] == times[lane]);
        words[at + TIME] = times[lane];
        result.setLong(lane, words[at + PLACE]);
    }
}
