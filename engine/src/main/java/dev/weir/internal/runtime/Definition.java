package dev.weir.internal.runtime;

import dev.weir.internal.plan.Node;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Type;
import dev.weir.journal.Snapshots;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** What a state directory was made for. It is written once, before the first record. */
public record Definition(List<Node.Field> columns, Map<String, String> properties, Map<String, String> parts) {
    static final String SERIES = "definition";

    /** Of the records' payloads, the queries' snapshots and the definition itself. */
    private static final int FORMAT = 1;

    private static final String COLUMNS = "columns of ";
    private static final String AGGREGATORS = "aggregators of ";

    static Definition of(Settings settings) {
        Map<String, String> parts = new LinkedHashMap<>(settings.stream().definition());
        parts.put(
                "queries",
                settings.queries().stream().map(QuerySetup::name).toList().toString());
        for (QuerySetup query : settings.queries()) {
            query.plan().definition().forEach((name, value) -> parts.put(name + " of " + query.name(), value));
            if (!query.plan().userAggregates().isEmpty()) {
                parts.put(
                        AGGREGATORS + query.name(),
                        query.plan().userAggregates().stream()
                                .map(one -> one + " (" + one.words() + " words, version " + one.version() + ")")
                                .collect(Collectors.joining(", ")));
            }
        }
        return new Definition(settings.stream().columns(), settings.properties(), parts);
    }

    public static boolean existsIn(Store store) {
        return !store.snapshots().list(SERIES).isEmpty();
    }

    public static Definition read(Store store) {
        return read(store.snapshots());
    }

    static Definition read(Snapshots snapshots) {
        if (!snapshots.isSound(SERIES, 0)) {
            throw new Refusal("the state directory's definition (snapshots/" + SERIES
                    + ".0.snapshot) is missing or damaged; restore it from a copy, "
                    + "or take it from a new directory that was started with the same queries and options");
        }
        try (InputStream stream = snapshots.read(SERIES, 0)) {
            return read(new StateReader(stream), "state directory");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Definition read(StateReader in, String holder) {
        int format = in.readInt();
        if (format > FORMAT) {
            throw new Refusal("the " + holder + " has format " + format + ", and this version of Weir reads up to "
                    + FORMAT + "; use a newer version");
        }
        List<Node.Field> columns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.add(new Node.Field(columns.size(), Type.valueOf(in.readString()), in.readString()));
        }
        return new Definition(columns, readMap(in), readMap(in));
    }

    /** Writes this to a new store, and refuses one that was made for anything else. */
    void establish(Store store) {
        if (!existsIn(store) && store.journal().lastSequence() == 0) {
            write(store);
            return;
        }
        List<String> differences = differencesFrom(read(store));
        if (!differences.isEmpty()) {
            throw new Refusal("the state directory was made for another query or other options:\n"
                    + String.join("\n", differences)
                    + "\nUse what it was made for, or a new directory"
                    + (store.journal().firstSequence() == 1 ? "; a replay runs any query over its journal." : "."));
        }
    }

    List<String> differencesFrom(Definition stored) {
        List<String> differences = differences(stored.properties, properties);
        return differences.isEmpty()
                ? differences(stored.assumingAggregatorsOf(this).withSchema(), withSchema())
                : differences;
    }

    /** The first release stored nothing of aggregators. They had version 1, and their width shows when state is read. */
    private Definition assumingAggregatorsOf(Definition wanted) {
        Map<String, String> all = new LinkedHashMap<>(parts);
        wanted.parts.forEach((name, value) -> {
            if (name.startsWith(AGGREGATORS) && parts.containsKey(COLUMNS + name.substring(AGGREGATORS.length()))) {
                all.putIfAbsent(name, value.replaceAll(" words, version -?\\d+\\)", " words, version 1)"));
            }
        });
        return new Definition(columns, properties, all);
    }

    /** Stores what an earlier release left out, once the snapshots have proved to fit. */
    void complete(Store store) {
        if (!read(store).parts.equals(parts)) {
            write(store);
        }
    }

    /** The fields and their types, in words. */
    String schema() {
        return columns.stream()
                .skip(Node.Field.FIRST)
                .map(field -> field.name() + " " + field.type().label())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** In the order of their series of snapshots. */
    List<String> queryNames() {
        return parts.keySet().stream()
                .filter(part -> part.startsWith(COLUMNS))
                .map(part -> part.substring(COLUMNS.length()))
                .toList();
    }

    List<Type> types() {
        return columns.stream().map(Node.Field::type).toList();
    }

    private Map<String, String> withSchema() {
        Map<String, String> all = new LinkedHashMap<>(Map.of("schema", schema()));
        all.putAll(parts);
        return all;
    }

    private static List<String> differences(Map<String, String> stored, Map<String, String> wanted) {
        Set<String> names = new LinkedHashSet<>(stored.keySet());
        names.addAll(wanted.keySet());
        return names.stream()
                .filter(name -> !Objects.equals(stored.get(name), wanted.get(name)))
                .map(name -> "  " + name + ": was " + stored.getOrDefault(name, "not set") + ", now "
                        + wanted.getOrDefault(name, "not set"))
                .toList();
    }

    private void write(Store store) {
        store.snapshots().write(SERIES, 0, true, stream -> {
            StateWriter out = new StateWriter().open(stream);
            write(out);
            out.flush();
        });
    }

    void write(StateWriter out) {
        out.writeLong(FORMAT);
        out.writeLong(columns.size());
        for (Node.Field column : columns) {
            out.writeString(column.type().name());
            out.writeString(column.name());
        }
        writeMap(properties, out);
        writeMap(parts, out);
    }

    private static void writeMap(Map<String, String> map, StateWriter out) {
        out.writeLong(map.size());
        map.forEach((name, value) -> {
            out.writeString(name);
            out.writeString(value);
        });
    }

    private static Map<String, String> readMap(StateReader in) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            map.put(in.readString(), in.readString());
        }
        return map;
    }
}
