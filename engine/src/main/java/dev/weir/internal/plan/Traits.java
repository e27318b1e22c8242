package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a query needs to know of a relation that it reads.
 *
 * @param timeColumns the columns that have a watermark, in order
 * @param streams the names of the streams that its rows come from, without lookup tables
 * @param waits whether it holds rows back until a watermark moves
 * @param stepwise whether the order of its rows would depend on how events are cut into batches, unless each event passes
 *     through all of it before the next one starts
 */
public record Traits(
        List<Type> types, List<Integer> timeColumns, Set<String> streams, boolean waits, boolean stepwise) {
    /** For a step that reads both relations. */
    static Traits ofBoth(List<Type> types, List<Integer> timeColumns, Traits one, Traits other) {
        Set<String> streams = new LinkedHashSet<>(one.streams);
        streams.addAll(other.streams);
        boolean shareAStream = !Collections.disjoint(one.streams, other.streams);
        return new Traits(
                types, timeColumns, streams, one.waits || other.waits, one.stepwise || other.stepwise || shareAStream);
    }

    /** Its columns under these names. */
    public List<Node.Field> fields(List<String> names) {
        return IntStream.range(0, types.size())
                .mapToObj(index -> new Node.Field(index, types.get(index), names.get(index)))
                .toList();
    }
}
