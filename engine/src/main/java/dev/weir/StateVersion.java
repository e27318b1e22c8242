package dev.weir;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a state directory was made for, from one change to the next. {@link StateDirectory#versions} lists them. */
public final class StateVersion {
    private final int number;
    private final Map<String, String> properties;
    private final List<EventStream> streams;
    private final Set<String> newQueries;

    StateVersion(int number, Map<String, String> properties, List<EventStream> streams, Set<String> newQueries) {
        this.number = number;
        this.properties = properties;
        this.streams = streams;
        this.newQueries = newQueries;
    }

    /** The first version is 0. */
    public int number() {
        return number;
    }

    /** What was given to {@link Weir.Builder#property}. */
    public Map<String, String> properties() {
        return properties;
    }

    /** Its streams and lookup tables, with their names and fields. */
    public List<EventStream> streams() {
        return streams;
    }

    /** The names of the queries that are new in this version, or have changed. */
    public Set<String> newQueries() {
        return newQueries;
    }
}
