package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;
import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.EventBatch;
import dev.weir.Schema;
import dev.weir.Values;
import dev.weir.internal.ingest.BatchWriter;
import dev.weir.internal.ingest.ColumnWriter;
import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.Objects;
import java.util.stream.IntStream;

/** An {@link EventBatch}, with the views that it gives out. */
public abstract class ReadableBatch extends BatchWriter {
    private static final int TIME = Node.Field.EVENT_TIME.index();

    private final ColumnWriter columns = SEALED.newColumns(this);
    private final Lanes view;
    private final int[] decimals;
    /** The vector of times that the views last showed. A batch that grows replaces all its vectors, so comparing this one detects that. */
    private Vector shownTimes;

    protected ReadableBatch(Schema schema) {
        super(schema);
        Vector[] vectors = staged.columns;
        view = SEALED.newValues(API.columns(schema), vectors);
        shownTimes = vectors[TIME];
        decimals = IntStream.range(0, vectors.length)
                .filter(column -> vectors[column].type == Type.DECIMAL)
                .toArray();
    }

    public EventBatch.Columns columns(int from, int to) {
        return columns.begin(from, to);
    }

    @SuppressWarnings("ReferenceEquality")
    public Values get(int index) {
        Objects.checkIndex(index, size());
        Vector[] vectors = staged.columns;
        if (vectors[TIME] != shownTimes) {
            shownTimes = vectors[TIME];
            view.show(vectors);
        }
        // An event's mantissa is a long, so nothing that writes one spends time on its high half.
        for (int column : decimals) {
            vectors[column].highs[index] = vectors[column].values[index] >> 63;
        }
        view.lane = index;
        return (Values) view;
    }
}
