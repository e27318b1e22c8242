package dev.weir.internal.access;

import dev.weir.Decimal;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.ResultTable;
import dev.weir.Schema;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.plan.TwinFields;
import dev.weir.internal.value.Vector;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.function.Supplier;

/** The members of the API's classes that are not public, for the engine's own packages. */
public interface ApiAccess {
    /** A constant, so that the JIT compiles a call on it to the access itself. */
    ApiAccess API = load();

    private static ApiAccess load() {
        try {
            Constructor<? extends ApiAccess> bridge = Class.forName(Expr.class.getPackageName() + ".Bridge")
                    .asSubclass(ApiAccess.class)
                    .getDeclaredConstructor();
            bridge.setAccessible(true);
            return bridge.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the engine's jar lacks a class", e);
        }
    }

    Node node(Expr expr);

    /** The column of an event that the expression is, or -1. */
    int column(Expr expr);

    /** A number that few other expressions have. */
    int serial(Expr expr);

    QueryPlan plan(Query query);

    /** The engine's rules for time hold where the stream has none of its own. */
    StreamPlan plan(EventStream stream, int id, StreamPlan engineRules);

    /** A query of this plan, whose outputs are these columns and then these keys. */
    Query newQuery(QueryPlan plan, List<Expr> columns, List<Expr> keys);

    TwinFields twinFields(Query query);

    Expr newExpr(Node node);

    /** Whether a stream was given a delay or an idle timeout that the declared one lacks. */
    boolean hasOtherRules(EventStream stream, EventStream declared);

    /** The same fields and rules under another name. */
    EventStream renamed(EventStream stream, String name);

    /** A stream of another query's rows, whose times can be any way past the clock. */
    EventStream newStreamOfRows(String name, Schema schema);

    /** The two times and the fields, each at its index. */
    List<Expr> columns(Schema schema);

    /** Refuses a query that uses a field of another schema. */
    void checkFields(Schema schema, Query query);

    /** Runs an action on a state directory, and turns what the journal or the core refuses into the API's exception. */
    <T> T explained(Supplier<T> action);

    void checkScale(int scale);

    Decimal newDecimal();

    /** Makes a view show the decimal in a lane, and returns it. */
    Decimal show(Decimal view, Vector decimals, int lane);

    void markIncomplete(ResultTable table);
}
