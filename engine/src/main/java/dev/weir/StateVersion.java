package dev.weir;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a state directory was made for, from one change to the next.
 *
 * @param number from 0
 * @param streams its streams and lookup tables, with their names and fields
 * @param newQueries the names of the queries that are new in this version, or have changed
 */
public record StateVersion(
        int number, Map<String, String> properties, List<EventStream> streams, Set<String> newQueries) {}
