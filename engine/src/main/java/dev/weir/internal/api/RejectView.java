package dev.weir.internal.api;

import dev.weir.Expr;
import dev.weir.Reject;
import dev.weir.internal.operator.MadeRows;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** The lane of a batch that a query is rejecting. Each origin has a view of its own. */
public abstract class RejectView extends Lanes {
    private final String query;
    private final Rejection rejection;
    private long number;
    private boolean recovered;

    protected RejectView(List<Expr> columns, Vector[] vectors, String query, Rejection rejection) {
        super(columns, vectors);
        this.query = query;
        this.rejection = rejection;
    }

    Reject at(long number, boolean recovered) {
        this.recovered = recovered;
        this.number = number;
        lane = rejection.lane;
        if (rejection.origin instanceof Scan scan) {
            scan.record.decodeRest();
        }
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

    public boolean isRecovered() {
        return recovered;
    }

    public String query() {
        return query;
    }

    public String source() {
        return rejection.origin instanceof Scan scan
                ? scan.watermarks.sender().name
                : ((MadeRows) rejection.origin).name;
    }

    public String context() {
        return rejection.origin instanceof Scan scan ? scan.watermarks.sender().context : "";
    }

    public long line() {
        return rejection.origin instanceof Scan scan ? scan.record.line(lane) : 0;
    }

    public long lateBy() {
        return reason() == Reject.Reason.LATE ? rejection.lateByNanos : 0;
    }

    public String detail() {
        return rejection.detail();
    }

    public String raw() {
        if (!(rejection.origin instanceof Scan scan)) {
            return ((MadeRows) rejection.origin).row(lane);
        }
        RecordView record = scan.record;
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
