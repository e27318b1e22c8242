package dev.weir.internal.api;

import dev.weir.Expr;
import dev.weir.Lookup;
import dev.weir.LookupTable;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Watch;
import dev.weir.internal.access.ApiAccess;
import dev.weir.internal.ingest.BatchWriter;
import dev.weir.internal.ingest.ColumnWriter;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.runtime.RunningQuery;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import java.util.List;

/**
 * Makes the objects behind the API's sealed interfaces. Java lets only their own package implement those, so each class
 * here has an empty subclass there that adds the interface. The compiler checks it there, and a cast reaches it here.
 */
public interface SealedTypes {
    SealedTypes SEALED = (SealedTypes) ApiAccess.API;

    Declaration declaration(NamedQuery query);

    ColumnWriter newColumns(BatchWriter batch);

    Lanes newValues(List<Expr> columns, Vector[] vectors);

    RowView newRow(List<Expr> columns, int selected, Vector[] vectors);

    RejectView newReject(List<Expr> columns, Vector[] vectors, String query, Rejection rejection);

    RunningWeir newWeir(Streams streams, Engine engine);

    LookupTable newTable(SourceWriter source);

    Lookup newLookup(Engine engine, RunningQuery query);

    Watch newWatch(Query query, Watcher watcher);
}
