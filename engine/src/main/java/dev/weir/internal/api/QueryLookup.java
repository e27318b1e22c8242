package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Expr;
import dev.weir.Lookup;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.WeirException;
import dev.weir.internal.failure.UserCodeFailure;
import dev.weir.internal.graph.CurrentRow;
import dev.weir.internal.graph.QueryGraph;
import dev.weir.internal.plan.Node;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.runtime.RunningQuery;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** The API of a lookup by key. It keeps nothing of the query's graph, which may be another one at the next call. */
public abstract class QueryLookup {
    private final Engine engine;
    private final RunningQuery query;
    private final List<Expr> keys;
    private final Node[] keyNodes;
    private final CurrentRow current;

    /** The values of the key to look up. One that has not been set is marked as bad. */
    private final Vector[] keyValues;

    private final RowView view;

    /** Made once, since a method reference would be garbage at each call. */
    @SuppressWarnings("UnnecessaryLambda")
    private final Consumer<QueryGraph> reader = this::read;

    private boolean found;

    protected QueryLookup(Engine engine, RunningQuery query) {
        this.engine = engine;
        this.query = query;
        if (!query.setup.plan().aggregated()) {
            throw new IllegalArgumentException("query '" + query.setup.name() + "' has no values to look up, since its"
                    + " last step does not aggregate; group it by the key, and select an aggregate such as last(x)");
        }
        Query definition = ((QueryOutput) query.setup.output()).query;
        keys = definition.keys();
        keyNodes = keys.stream().map(key -> API.node(key)).toArray(Node[]::new);
        current = new CurrentRow(query.setup.plan());
        keyValues = current.key.columns;
        for (Vector value : keyValues) {
            value.setBad(0, 0);
        }
        view = RowView.of(definition);
        view.show(current.row.columns);
        view.change = Row.Change.OPEN;
    }

    public Lookup key(Expr.OfInteger key, long value) {
        return setBits(key, value);
    }

    public Lookup key(Expr.OfDecimal key, long mantissa, int scale) {
        API.checkScale(scale);
        emptied(key).setDecimal(0, mantissa >> 63, mantissa, scale);
        return (Lookup) this;
    }

    public Lookup key(Expr.OfDouble key, double value) {
        return setBits(key, Double.doubleToRawLongBits(value));
    }

    public Lookup key(Expr.OfBoolean key, boolean value) {
        return setBits(key, value ? 1 : 0);
    }

    public Lookup key(Expr.OfTimestamp key, long epochNanos) {
        return setBits(key, epochNanos);
    }

    public Lookup key(Expr.OfText key, @Nullable CharSequence text) {
        UserCode.setText(emptied(key), 0, text);
        return (Lookup) this;
    }

    public Lookup key(Expr.OfText key, byte[] utf8, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, utf8.length);
        emptied(key).setText(0, utf8, offset, length);
        return (Lookup) this;
    }

    public Lookup key(Expr.OfText key, DirectBuffer utf8, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, utf8.capacity());
        Vector value = emptied(key);
        value.reserve(length);
        utf8.getBytes(offset, value.bytes, 0, length);
        value.takeText(0, length);
        return (Lookup) this;
    }

    public Lookup nullKey(Expr key) {
        emptied(key).setNull(0);
        return (Lookup) this;
    }

    private Lookup setBits(Expr key, long bits) {
        emptied(key).setLong(0, bits);
        return (Lookup) this;
    }

    private Vector emptied(Expr key) {
        Vector value = keyValues[indexOf(key)];
        value.reset();
        return value;
    }

    @SuppressWarnings("ReferenceEquality")
    private int indexOf(Expr key) {
        for (int i = 0; i < keyNodes.length; i++) {
            if (keyNodes[i] == API.node(key)) {
                return i;
            }
        }
        int index = view.indexOfSame(keys, key);
        if (index < 0) {
            throw new IllegalArgumentException(
                    key + " is no key of query '" + query.setup.name() + "', whose keys are " + keys);
        }
        return index;
    }

    public @Nullable Row find() {
        for (int i = 0; i < keyValues.length; i++) {
            if (keyValues[i].states[0] == Vector.BAD) {
                throw new IllegalStateException(
                        "the key " + keys.get(i) + " is not set; call key() or nullKey() first");
            }
        }
        current.key.encode();
        engine.awaitBackfill(query);
        query.inspect(reader);
        if (!found) {
            return null;
        }
        view.windowStart = current.row.windowStarts[0];
        view.windowEnd = current.row.windowEnds[0];
        return (Row) view;
    }

    private void read(QueryGraph graph) {
        try {
            found = current.read(graph);
        } catch (UserCodeFailure e) {
            throw new WeirException(place() + e.getMessage(), Objects.requireNonNull(e.getCause()));
        } catch (MemoryBudget.Exceeded e) {
            throw new WeirException(
                    place() + "merging the window needs more than the memory limit; raise it (maxMemory)", e);
        }
    }

    private String place() {
        return "in a lookup of query '" + query.setup.name() + "', ";
    }
}
