package dev.weir.formats.internal.value;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.formats.internal.text.PackedTexts;

/** Takes a column's text as it stands. */
public final class TextColumn extends FieldColumn {
    private final PackedTexts texts;

    public TextColumn(Expr field, Origin origin) {
        super(field, origin);
        texts = new PackedTexts(block.capacity);
    }

    @Override
    public void convert(int from, int to) {
        for (int lane = from; lane < to; lane++) {
            isNull[lane] = !begin(lane);
            if (isNull[lane]) {
                texts.setEmpty(lane);
            } else {
                texts.set(lane, block.bytes(lane), starts[lane], ends[lane]);
            }
        }
    }

    @Override
    void setValues(EventBatch.Columns events) {
        events.set((Expr.OfText) field, texts.bytes, texts.offsets);
    }

    @Override
    void setValue(int lane, Event event) {
        event.set((Expr.OfText) field, texts.bytes, texts.offsets[lane], texts.length(lane));
    }
}
