package dev.weir.model;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Row.Change;
import java.util.List;
import java.util.stream.IntStream;

/** A row, as the model expects it or as the engine gave it. */
record Result(Change change, Place place, List<Object> values) {
    /** What identifies a row of the result table. */
    record Place(long start, long end, List<Object> key) {
        static Place withoutWindow(List<Object> key) {
            return new Place(Long.MIN_VALUE, Long.MAX_VALUE, key);
        }

        @Override
        public String toString() {
            return (start == Long.MIN_VALUE ? "" : start + ".." + end + " ") + key;
        }
    }

    static Result of(Query query, Row row) {
        List<Object> key =
                query.keys().stream().map(row::value).map(Value::canonical).toList();
        return new Result(
                row.change(),
                new Place(row.windowStart(), row.windowEnd(), key),
                query.columns().stream().map(row::value).toList());
    }

    Result as(Change other) {
        return new Result(other, place, values);
    }

    boolean matches(Result actual) {
        return change == actual.change && place.equals(actual.place) && hasValuesOf(actual);
    }

    boolean hasValuesOf(Result actual) {
        return IntStream.range(0, values.size()).allMatch(i -> Value.matches(values.get(i), actual.values.get(i)));
    }

    @Override
    public String toString() {
        return change + " " + place + " " + values;
    }
}
