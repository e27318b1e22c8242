package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;
import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Picture;
import dev.weir.Query;
import dev.weir.Watch;
import dev.weir.internal.expr.Program;
import dev.weir.internal.runtime.Engine;
import dev.weir.internal.value.Vector;
import dev.weir.internal.watch.Watcher;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The API of a watcher. */
public abstract class QueryWatch {
    private final Query query;
    private final Watcher watcher;
    private boolean closed;

    protected QueryWatch(Query query, Watcher watcher) {
        this.query = query;
        this.watcher = watcher;
    }

    static Watch open(Engine engine, String name, @Nullable List<? extends @Nullable Object> key) {
        Query query = ((QueryOutput) engine.query(name).setup.output()).query;
        return SEALED.newWatch(query, engine.watch(name, key == null ? null : vectors(query, key)));
    }

    private static Vector[] vectors(Query query, List<? extends @Nullable Object> key) {
        if (key.size() != query.keys().size()) {
            throw new IllegalArgumentException("a key has one value for each of " + query.keys() + ", not " + key);
        }
        Program constants = new Program(new Vector[0], 1, query.zone());
        Vector[] vectors = new Vector[key.size()];
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = constants.add(API.node(literal(query.keys().get(i), key.get(i))));
        }
        return vectors;
    }

    private static Expr literal(Expr column, @Nullable Object value) {
        if (value == null) {
            return Expressions.nullOf(column);
        } else if (column instanceof Expr.OfInteger && (value instanceof Long || value instanceof Integer)) {
            return Expressions.literal(((Number) value).longValue());
        } else if (column instanceof Expr.OfDecimal && value instanceof BigDecimal decimal) {
            return Expressions.literal(decimal);
        } else if (column instanceof Expr.OfDouble && value instanceof Double real) {
            return Expressions.literal(real.doubleValue());
        } else if (column instanceof Expr.OfText && value instanceof String text) {
            return Expressions.literal(text);
        } else if (column instanceof Expr.OfBoolean && value instanceof Boolean truth) {
            return Expressions.literal(truth.booleanValue());
        } else if (column instanceof Expr.OfTimestamp && value instanceof Instant time) {
            return Expressions.literal(time);
        }
        throw new IllegalArgumentException("the key " + column.name() + " is of type "
                + API.node(column).type().label() + ", and cannot be the "
                + value.getClass().getSimpleName() + " " + value);
    }

    public Query query() {
        return query;
    }

    public synchronized Picture sample() {
        if (closed) {
            throw new IllegalStateException("the watch is closed");
        }
        return PictureView.of(query, watcher.refresh(), watcher.slowestSource());
    }

    public synchronized void close() {
        closed = true;
        watcher.close();
    }
}
