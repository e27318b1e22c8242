package dev.weir;

import dev.weir.internal.core.Rejection;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The lane of a batch that a query is rejecting. */
final class RejectView extends Lanes implements Reject {
    private final String query;
    private final Rejection rejection;
    private long number;

    RejectView(Schema schema, String query, Rejection rejection) {
        super(schema.columns(), rejection.record.columns);
        this.query = query;
        this.rejection = rejection;
    }

    RejectView at(long number) {
        this.number = number;
        lane = rejection.lane;
        rejection.record.decodeRest();
        return this;
    }

    @Override
    public long number() {
        return number;
    }

    @Override
    public Reason reason() {
        return switch (rejection.reason) {
            case LATE -> Reason.LATE;
            case FUTURE -> Reason.FUTURE;
            case NO_TIME -> Reason.NO_TIME;
            case BAD_VALUE -> Reason.BAD_VALUE;
            case MALFORMED -> Reason.MALFORMED;
            case TAKEN, FILTERED -> throw new IllegalStateException(rejection.reason + " is no reject");
        };
    }

    @Override
    public String query() {
        return query;
    }

    @Override
    public String source() {
        return rejection.source().name;
    }

    @Override
    public String context() {
        return rejection.source().context;
    }

    @Override
    public long line() {
        return rejection.record.line(lane);
    }

    @Override
    public long lateBy() {
        return reason() == Reason.LATE ? rejection.lateByNanos : 0;
    }

    @Override
    public String detail() {
        return rejection.detail();
    }

    @Override
    public String raw() {
        RecordView record = rejection.record;
        if (!record.hasRaw()) {
            String fields = describe(Node.Field.FIRST, columns.size() - Node.Field.FIRST);
            return describe(Node.Field.EVENT_TIME.index(), 1) + (fields.isEmpty() ? "" : ", " + fields);
        }
        Vector raw = record.raw();
        return new String(raw.bytes, raw.textOffset(lane), raw.textLength(lane), StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return reason().name().toLowerCase(Locale.ROOT) + " from " + source() + " (" + detail() + "): " + raw();
    }
}
