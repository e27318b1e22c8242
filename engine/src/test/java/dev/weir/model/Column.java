package dev.weir.model;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The columns of every step of a dataflow. Since all steps have the same, any step can read any other. */
enum Column {
    /** A timestamp, which may be a time column. */
    T,
    /** Another. In a stream it is the same. */
    U,
    /** A text to group and join by. */
    K,
    /** A small integer, to group and join by and to compare. */
    V,
    /** A decimal that is carried along. */
    P,
    /** In a stream, the event's line. After a join this and the next tell which rows met. */
    A,
    B;

    static final List<Column> ALL = List.of(values());
    static final List<Column> TIMES = List.of(T, U);

    static <X> Map<Column, X> each(Function<Column, X> value) {
        Map<Column, X> values = new EnumMap<>(Column.class);
        ALL.forEach(column -> values.put(column, value.apply(column)));
        return values;
    }
}
