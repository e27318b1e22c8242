package dev.weir;

import dev.weir.internal.access.ApiAccess;
import dev.weir.internal.api.Declaration;
import dev.weir.internal.api.EngineBuilder;
import dev.weir.internal.api.Lanes;
import dev.weir.internal.api.QueryLookup;
import dev.weir.internal.api.QueryWatch;
import dev.weir.internal.api.ReadableBatch;
import dev.weir.internal.api.RejectView;
import dev.weir.internal.api.RowView;
import dev.weir.internal.api.RunningStandby;
import dev.weir.internal.api.RunningWeir;
import dev.weir.internal.api.SealedTypes;
import dev.weir.internal.api.Streams;
import dev.weir.internal.api.TableWriter;
import dev.weir.internal.ingest.BatchWriter;
import dev.weir.internal.ingest.ColumnWriter;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.plan.TwinFields;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.runtime.RunningQuery;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** All that the implementation needs from inside this package: its private members, and classes for its sealed interfaces. */
final class Bridge implements ApiAccess, SealedTypes {
    static final class SealedValues extends Lanes implements Values {
        SealedValues(List<Expr> columns, Vector[] vectors) {
            super(columns, vectors);
        }
    }

    static final class SealedRow extends RowView implements Row {
        SealedRow(List<Expr> columns, int selected, Vector[] vectors) {
            super(columns, selected, vectors);
        }
    }

    static final class SealedReject extends RejectView implements Reject {
        SealedReject(List<Expr> columns, Vector[] vectors, String query, Rejection rejection) {
            super(columns, vectors, query, rejection);
        }
    }

    static final class SealedWeir extends RunningWeir implements Weir {
        SealedWeir(Streams streams, Engine engine) {
            super(streams, engine);
        }
    }

    static final class SealedStandby extends RunningStandby implements Standby {
        SealedStandby(Path directory, Link link, String secret, Consumer<String> warnings) {
            super(directory, link, secret, warnings);
        }
    }

    static final class SealedTable extends TableWriter implements LookupTable {
        SealedTable(SourceWriter source) {
            super(source);
        }
    }

    static final class SealedWatch extends QueryWatch implements Watch {
        SealedWatch(Query query, Watcher watcher) {
            super(query, watcher);
        }
    }

    static final class SealedLookup extends QueryLookup implements Lookup {
        SealedLookup(Engine engine, RunningQuery query) {
            super(engine, query);
        }
    }

    static final class SealedBuilder extends EngineBuilder implements Weir.Builder {
        SealedBuilder(List<EventStream> streams) {
            super(streams);
        }
    }

    static final class SealedBatch extends ReadableBatch implements EventBatch {
        SealedBatch(Schema schema) {
            super(schema);
        }
    }

    static final class SealedColumns extends ColumnWriter implements EventBatch.Columns {
        SealedColumns(BatchWriter batch) {
            super(batch);
        }
    }

    @Override
    public Declaration declaration(NamedQuery query) {
        return query.declared;
    }

    @Override
    public ColumnWriter newColumns(BatchWriter batch) {
        return new SealedColumns(batch);
    }

    @Override
    public Lanes newValues(List<Expr> columns, Vector[] vectors) {
        return new SealedValues(columns, vectors);
    }

    @Override
    public RowView newRow(List<Expr> columns, int selected, Vector[] vectors) {
        return new SealedRow(columns, selected, vectors);
    }

    @Override
    public RejectView newReject(List<Expr> columns, Vector[] vectors, String query, Rejection rejection) {
        return new SealedReject(columns, vectors, query, rejection);
    }

    @Override
    public RunningWeir newWeir(Streams streams, Engine engine) {
        return new SealedWeir(streams, engine);
    }

    @Override
    public LookupTable newTable(SourceWriter source) {
        return new SealedTable(source);
    }

    @Override
    public StreamPlan plan(EventStream stream, int id, StreamPlan engineRules) {
        return stream.plan(id, engineRules);
    }

    @Override
    public Watch newWatch(Query query, Watcher watcher) {
        return new SealedWatch(query, watcher);
    }

    @Override
    public Lookup newLookup(Engine engine, RunningQuery query) {
        return new SealedLookup(engine, query);
    }

    @Override
    public Node node(Expr expr) {
        return expr.node;
    }

    @Override
    public int column(Expr expr) {
        return expr.field;
    }

    @Override
    public int serial(Expr expr) {
        return expr.serial;
    }

    @Override
    public QueryPlan plan(Query query) {
        return query.plan;
    }

    @Override
    public Query newQuery(QueryPlan plan, List<Expr> columns, List<Expr> keys) {
        return new Query(plan, plan, columns, keys, TwinFields.NONE);
    }

    @Override
    public TwinFields twinFields(Query query) {
        return query.twinFields;
    }

    @Override
    public Expr newExpr(Node node) {
        return Expr.of(node, null);
    }

    @Override
    public EventStream renamed(EventStream stream, String name) {
        return stream.renamed(name);
    }

    @Override
    public EventStream newStreamOfRows(String name, Schema schema) {
        return EventStream.ofRows(name, schema);
    }

    @Override
    public List<Expr> columns(Schema schema) {
        return schema.columns();
    }

    @Override
    public void checkFields(Schema schema, Query query) {
        schema.checkHasFieldsOf(query);
    }

    @Override
    public void checkScale(int scale) {
        Decimal.checkScale(scale);
    }

    @Override
    public Decimal newDecimal() {
        return new Decimal();
    }

    @Override
    public Decimal show(Decimal view, Vector decimals, int lane) {
        return view.of(decimals, lane);
    }

    @Override
    public void markIncomplete(ResultTable table) {
        table.markIncomplete();
    }

    @Override
    public boolean hasOtherRules(EventStream stream, EventStream declared) {
        return stream.hasOtherRulesThan(declared);
    }

    @Override
    public <T> T explained(Supplier<T> action) {
        return StateDirectory.explained(action);
    }
}
