package dev.weir.internal.api;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Watch;
import dev.weir.internal.access.ApiAccess;
import dev.weir.internal.ingest.BatchWriter;
import dev.weir.internal.ingest.ColumnWriter;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import java.util.List;

/**
 * Makes the objects behind the API's sealed interfaces. Java lets only their own package implement those, so each class
 * here has an empty subclass there that adds the interface. The compiler checks it there, and a cast reaches it here.
 */
public interface SealedTypes {
    SealedTypes SEALED = (SealedTypes) ApiAccess.API;

    ColumnWriter newColumns(BatchWriter batch);

    Lanes newValues(List<Expr> columns, Vector[] vectors);

    RowView newRow(List<Expr> columns, int selected, Vector[] vectors);

    RejectView newReject(Schema schema, String query, Rejection rejection);

    RunningWeir newWeir(Schema schema, Engine engine, long delayNanos);

    Watch newWatch(Query query, Watcher watcher);
}
