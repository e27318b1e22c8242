package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Reject;
import dev.weir.Schema;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The lane of a batch that a query is rejecting. */
public abstract class RejectView extends Lanes {
    private final String query;
    private final Rejection rejection;
    private long number;

    protected RejectView(Schema schema, String query, Rejection rejection) {
        super(API.columns(schema), rejection.record.columns);
        this.query = query;
        this.rejection = rejection;
    }

    Reject at(long number) {
        this.number = number;
        lane = rejection.lane;
        rejection.record.decodeRest();
        return (Reject) this;
    }

    public long number() {
        return number;
    }

    public Reject.Reason reason() {
        return switch (rejection.reason) {
            case LATE -> Reject.Reason.LATE;
            case FUTURE -> Reject.Reason.FUTURE;
            case NO_TIME -> Reject.Reason.NO_TIME;
            case BAD_VALUE -> Reject.Reason.BAD_VALUE;
            case MALFORMED -> Reject.Reason.MALFORMED;
            case TAKEN, FILTERED -> throw new IllegalStateException(rejection.reason + " is no reject");
        };
    }

    public String query() {
        return query;
    }

    public String source() {
        return rejection.source().name;
    }

    public String context() {
        return rejection.source().context;
    }

    public long line() {
        return rejection.record.line(lane);
    }

    public long lateBy() {
        return reason() == Reject.Reason.LATE ? rejection.lateByNanos : 0;
    }

    public String detail() {
        return rejection.detail();
    }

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
