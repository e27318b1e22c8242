package dev.weir.formats.internal.value;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.text.Text;

/** Reads true and false, in the ways that people spell them. */
public final class BooleanColumn extends FieldColumn {
    private final boolean onlyJsonBooleans;
    private final boolean[] values;

    public BooleanColumn(Expr field, Origin origin, boolean onlyJsonBooleans) {
        super(field, origin);
        this.onlyJsonBooleans = onlyJsonBooleans;
        values = new boolean[block.capacity];
    }

    @Override
    public void convert(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            isNull[lane] = !((!onlyJsonBooleans || types[lane] == Extractor.BOOLEAN) && begin(lane) && read(lane));
        }
    }

    private boolean read(int lane) {
        byte[] bytes = block.bytes(lane);
        int from = Text.skipSpaces(bytes, starts[lane], ends[lane]);
        int to = Text.trimEnd(bytes, from, ends[lane]);
        values[lane] = spells(bytes, from, to, "true", "yes", "1");
        return values[lane] || spells(bytes, from, to, "false", "no", "0") || refuse("is neither true nor false");
    }

    private static boolean spells(byte[] bytes, int from, int to, String word, String answer, String digit) {
        return Text.equalsIgnoreCase(bytes, from, to, word)
                || Text.equalsIgnoreCase(bytes, from, to, answer)
                || Text.equalsIgnoreCase(bytes, from, to, digit)
                || (to - from == 1 && (bytes[from] | 0x20) == word.charAt(0));
    }

    @Override
    void setValues(EventBatch.Columns events) {
        events.set((Expr.OfBoolean) field, values);
    }

    @Override
    void setValue(int lane, Event event) {
        event.set((Expr.OfBoolean) field, values[lane]);
    }
}
