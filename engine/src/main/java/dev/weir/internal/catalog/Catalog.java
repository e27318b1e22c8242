package dev.weir.internal.catalog;

import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The streams, queries and properties that a state directory was set up with. A field's id is its index. A source's id
 * is its place among its stream's sources, in the order in which the journal added them. Streams and queries are
 * matched by name, so they keep their ids in whatever order they are declared. Records refer to a stream by its id, and
 * snapshots to a query by its id.
 */
public record Catalog(Map<String, String> properties, List<Stream> streams, List<Query> queries) {
    /** The options that are stored as text are those that decide the rows. */
    public record Stream(int id, String name, List<Node.Field> columns, Map<String, String> options) {
        public boolean isTable() {
            return "table".equals(options.get("watermark"));
        }

        /** A stream that was left out stays in the catalog, since the journal has its records. */
        public boolean isDropped() {
            return options.containsKey(DROPPED);
        }

        Stream dropped() {
            Map<String, String> marked = new LinkedHashMap<>(options);
            marked.put(DROPPED, "yes");
            return new Stream(id, name, columns, marked);
        }

        public StreamPlan plan() {
            StreamPlan plan = StreamPlan.defined(id, name, columns, options);
            return isDropped() ? plan.absent() : plan;
        }

        /** The fields and their types, in words. */
        public String schema() {
            return columns.stream()
                    .skip(Node.Field.FIRST)
                    .map(field -> field.name() + " " + field.type().label())
                    .collect(Collectors.joining(", ", "(", ")"));
        }

        public List<Type> types() {
            return columns.stream().map(Node.Field::type).toList();
        }

        String label(String part) {
            return name.isEmpty() ? part : part + " of stream " + name;
        }
    }

    /**
     * One query, with its parts as text. A query that changes gets a new id.
     *
     * @param aggregates those of its outermost step, in the order of its state; format 1 did not store them
     * @param since the record of its first state, or 0 if it began with the journal
     */
    public record Query(int id, String name, Map<String, String> parts, List<String> aggregates, long since) {
        public static Query of(int id, String name, QueryPlan plan) {
            return new Query(
                    id,
                    name,
                    partsOf(plan),
                    plan.aggregates().stream().map(Node::toString).toList(),
                    0);
        }

        public Query since(long record) {
            return new Query(id, name, parts, aggregates, record);
        }
    }

    private static final String DROPPED = "dropped";

    /** The part that holds the width and version of each aggregator of the user's. */
    static final String AGGREGATORS = "aggregators";

    /** The catalog of a new directory. */
    public static Catalog of(Map<String, String> properties, List<StreamPlan> streams, Map<String, QueryPlan> plans) {
        List<Query> queries = new ArrayList<>();
        plans.forEach((name, plan) -> queries.add(Query.of(queries.size(), name, plan)));
        return new Catalog(
                properties,
                streams.stream()
                        .map(of -> new Stream(of.id(), of.name(), of.columns(), of.definition()))
                        .toList(),
                queries);
    }

    private static Map<String, String> partsOf(QueryPlan plan) {
        Map<String, String> parts = new LinkedHashMap<>(plan.definition());
        if (!plan.userAggregates().isEmpty()) {
            parts.put(
                    AGGREGATORS,
                    plan.userAggregates().stream()
                            .map(one -> one + " (" + one.words() + " words, version " + one.version() + ")")
                            .collect(Collectors.joining(", ")));
        }
        return parts;
    }

    public Optional<Stream> stream(String name) {
        return streams.stream().filter(stream -> stream.name.equals(name)).findFirst();
    }

    /** The columns of each stream, by its id. */
    public Map<Integer, List<Node.Field>> columnsByStream() {
        return streams.stream().collect(Collectors.toMap(Stream::id, Stream::columns));
    }

    public Optional<Query> query(String name) {
        return queries.stream().filter(query -> query.name.equals(name)).findFirst();
    }

    /**
     * This stored catalog, with the aggregators of the wanted one where it has none. Format 1 stored nothing of them: they
     * all had version 1, and a wrong width shows when their state is read.
     */
    public Catalog assumingAggregatorsOf(Catalog wanted) {
        List<Query> all = new ArrayList<>();
        for (Query query : queries) {
            Map<String, String> parts = new LinkedHashMap<>(query.parts);
            wanted.query(query.name)
                    .map(same -> same.parts.get(AGGREGATORS))
                    .map(text -> text.replaceAll(" words, version -?\\d+\\)", " words, version 1)"))
                    .ifPresent(text -> parts.putIfAbsent(AGGREGATORS, text));
            List<String> aggregates = wanted.query(query.name)
                    .filter(same -> same.parts.equals(parts))
                    .map(Query::aggregates)
                    .orElse(query.aggregates);
            all.add(new Query(query.id, query.name, parts, aggregates, query.since));
        }
        return new Catalog(properties, streams, all);
    }

    public Catalog withQueries(List<Query> others) {
        return new Catalog(properties, streams, others);
    }

    /** How this differs from a stored catalog, one line each. If any property differs, only those are listed. */
    public List<String> differencesFrom(Catalog stored) {
        List<String> differences = differences(stored.properties, properties);
        return differences.isEmpty() ? differences(stored.partsSharedWith(this), partsSharedWith(stored)) : differences;
    }

    /** A query that only one catalog has shows in the list of queries, so its parts would only hide the other differences. */
    private Map<String, String> partsSharedWith(Catalog other) {
        Map<String, String> shared = parts();
        queries.stream()
                .filter(query -> other.query(query.name).isEmpty())
                .forEach(query -> query.parts.keySet().forEach(name -> shared.remove(name + " of " + query.name)));
        return shared;
    }

    /** The streams' schemas and options and the parts of all queries, by names that say whose they are. */
    public Map<String, String> parts() {
        Map<String, String> all = new LinkedHashMap<>();
        for (Stream stream : streams.stream().filter(each -> !each.isDropped()).toList()) {
            all.put(stream.label("schema"), stream.schema());
            stream.options.forEach((name, value) -> all.put(stream.label(name), value));
        }
        all.put("queries", queries.stream().map(Query::name).sorted().toList().toString());
        queries.forEach(query -> query.parts.forEach((name, value) -> all.put(name + " of " + query.name, value)));
        return all;
    }

    static List<String> differences(Map<String, String> stored, Map<String, String> wanted) {
        Set<String> names = new LinkedHashSet<>(stored.keySet());
        names.addAll(wanted.keySet());
        return names.stream()
                .filter(name -> !Objects.equals(stored.get(name), wanted.get(name)))
                .map(name -> "  " + name + ": was " + stored.getOrDefault(name, "not set") + ", now "
                        + wanted.getOrDefault(name, "not set"))
                .toList();
    }

    public void write(StateWriter out) {
        out.writeMap(properties);
        out.writeLong(streams.size());
        for (Stream stream : streams) {
            out.writeLong(stream.id);
            out.writeString(stream.name);
            out.writeLong(stream.columns.size());
            for (Node.Field column : stream.columns) {
                out.writeString(column.type().name());
                out.writeString(column.name());
            }
            out.writeMap(stream.options);
        }
        out.writeLong(queries.size());
        for (Query query : queries) {
            out.writeLong(query.id);
            out.writeString(query.name);
            out.writeMap(query.parts);
            out.writeStrings(query.aggregates);
            out.writeLong(query.since);
        }
    }

    public static Catalog read(StateReader in) {
        Map<String, String> properties = in.readMap();
        List<Stream> streams = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            streams.add(new Stream(in.readInt(), in.readString(), readColumns(in), in.readMap()));
        }
        List<Query> queries = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            queries.add(new Query(in.readInt(), in.readString(), in.readMap(), in.readStrings(), in.readLong()));
        }
        return new Catalog(properties, streams, queries);
    }

    public static List<Node.Field> readColumns(StateReader in) {
        List<Node.Field> columns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.add(new Node.Field(columns.size(), Type.valueOf(in.readString()), in.readString()));
        }
        return columns;
    }
}
