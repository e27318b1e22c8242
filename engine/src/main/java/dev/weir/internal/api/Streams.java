package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.EventStream;
import dev.weir.Query;
import dev.weir.internal.ingest.SourceWriter;
import dev.weir.internal.plan.Lineage;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.record.SourceId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The streams and lookup tables that an engine was declared with. */
public final class Streams {
    final List<EventStream> all;

    public Streams(List<EventStream> declared) {
        all = List.copyOf(declared);
        if (all.stream().allMatch(EventStream::isLookupTable) || all.size() > SourceId.MAX_STREAMS) {
            throw new IllegalArgumentException(
                    "an engine has at least one stream, and at most " + SourceId.MAX_STREAMS);
        }
        Set<String> names = new HashSet<>();
        for (EventStream stream : all) {
            SourceWriter.checkName(stream.name());
            if (!names.add(stream.name())) {
                throw new IllegalArgumentException("there are two streams or tables named '" + stream.name() + "'");
            }
        }
    }

    public EventStream named(String name) {
        return all.stream()
                .filter(stream -> stream.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the engine has no stream or table '" + name
                        + "', only " + all.stream().map(EventStream::name).toList()));
    }

    /** Returns the declared stream with the same name. {@code table} says whether it must be a lookup table, or must not be one. A copy with other rules for time is refused. */
    EventStream like(EventStream stream, boolean table) {
        EventStream declared = named(stream.name());
        if (declared.isLookupTable() != table) {
            throw new IllegalArgumentException("'" + stream.name() + "' is a "
                    + (table
                            ? "stream, and no lookup table"
                            : "lookup table, which has no sources; change it through Weir.lookupTable"));
        }
        if (API.hasOtherRules(stream, declared)) {
            throw new IllegalArgumentException(
                    "this '" + stream.name() + "' has a delay or an idle timeout that the engine's lacks;"
                            + " delay() and idle() return a copy, so give that copy to Weir.builder");
        }
        return declared;
    }

    /** Returns the only stream, for a call that names none. If there are several, it refuses with the advice. */
    EventStream only(String advice) {
        List<EventStream> streams =
                all.stream().filter(stream -> !stream.isLookupTable()).toList();
        if (streams.size() > 1) {
            throw new IllegalArgumentException("the engine has several streams, so " + advice);
        }
        return streams.get(0);
    }

    /** A query's plan over these streams. It is refused if it reads any other. */
    public QueryPlan planOf(Query query) {
        QueryPlan plan = API.plan(query);
        if (plan.readerOfOnlyStream().isPresent()) {
            EventStream stream = only("a query must say what it reads: start it with Query.from");
            API.checkFields(stream.schema(), query);
            return plan.reading(read(stream));
        }
        for (RelationPlan.Read read : new Lineage(plan).reads()) {
            if (!read.equals(read(named(read.stream())))) {
                throw new IllegalArgumentException(
                        "the query reads another '" + read.stream() + "' than the engine's, " + named(read.stream()));
            }
        }
        return plan;
    }

    public static RelationPlan.Read read(EventStream stream) {
        List<Node.Field> columns = API.columns(stream.schema()).stream()
                .map(column -> (Node.Field) API.node(column))
                .toList();
        return new RelationPlan.Read(stream.name(), columns, stream.isLookupTable());
    }
}
